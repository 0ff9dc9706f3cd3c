// The launcher puts the words of the course's language into JupyterLab's page.
const { courseWords = {} } = JSON.parse(document.getElementById("jupyter-config-data").textContent);

export const say = (sentence, fields = {}) =>
  (courseWords[sentence] ?? sentence).replace(/\{(\w+)\}/g, (_, name) => fields[name]);
