// The launcher puts the words of the course's language into JupyterLab's page.
const { courseWords } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
const words = new Map(courseWords);

export const say = (sentence, fields = {}) =>
  (words.get(sentence) ?? sentence).replace(/\{(\w+)\}/g, (_, name) => fields[name]);
