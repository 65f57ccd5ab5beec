// Stands in for the table's own texts.js: an exported page has one language.

export default await (await fetch(new URL("texts.json", import.meta.url))).json();
