// Messages for students, in the form that a translator needs: whole sentences with named fields.
export function say(sentence, fields = {}) {
  return sentence.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}
