// Usage: node count.mjs tokenizer.json < texts.json
// Prints the number of tokens in each text, as a JSON array.
import { readFileSync } from "node:fs";
import { Tokenizer } from "@huggingface/tokenizers";

const file = JSON.parse(readFileSync(process.argv[2], "utf8"));
// Pith counts the text of special tokens as ordinary text.
file.added_tokens = file.added_tokens.filter((token) => !token.special);
const tokenizer = new Tokenizer(file, {});
const texts = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => tokenizer.tokenize(text, { add_special_tokens: false }).length)));
