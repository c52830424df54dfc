// A model cannot see the difference between some characters, and types the plain one.

const PLAIN: [RegExp, string][] = [
  [/\p{Zs}/gu, " "],
  [/[\u2018-\u201b\u2032\u02bc]/g, "'"],
  [/[\u201c-\u201f\u2033]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, "-"],
];

/** The same for texts that differ only in their kinds of spaces, quotes and dashes, or in how accents are encoded. */
export function plainForm(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return PLAIN.reduce((plain, [pattern, character]) => plain.replace(pattern, character), text.normalize("NFD"));
}
