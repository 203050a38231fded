// Writes counts.json: texts, and their counts by OpenAI's own tokenizer built for WebAssembly.
//   npm install --no-save tiktoken && node counts.mjs > counts.json
import { get_encoding } from "tiktoken";

const texts = [
  "", "hello, world\n", "The cat's asleep; they'RE not, and we'll see what I'D've done. It'ſ odd.",
  "func main() {\n\tfor i := range 10 {\n\t\tfmt.Println(i * 1234567)\n\t}\n}\n",
  "HTTPServer parseXMLDocument snake_case_name SCREAMING_CASE ǅungla",
  "a\n \n b", " \n\t\n", "one\r\ntwo\r\n\r\n  three  \r\n", "trailing   ", "a\u00a0\u00a0b\u2003c\u0085d\u001ce",
  "delete\u007fme \u007f \u0000", "/usr/bin;\n//\n/path\n", "<|endoftext|> is text here <|endofprompt|>",
  "Grüße aus Köln, naïve café, Ελληνικά, Привет мир", "今日は良い天気ですね。中文ABC中文abc", "नमस्ते दुनिया สวัสดีชาวโลก", "مرحبا بالعالم שלום",
  "👩‍👩‍👧 🇯🇵 👍🏽 ❤️", "e\u0301\u0301 \u0301ABC \u0301abc !\u0301", "1 22 333 4444 ½ ٣٣٣٣ Ⅷ", '{"id":12345678901234567890,"tags":["a","b"]}',
].map((text) => ({ text }));

for (const text of ["a", "ab", "A", " ", "\n", " \n", "=", "-", "0", "語", "😀", "thequickbrownfox", "\t"]) {
  texts.push({ text, repeat: 5001 });
}

let seed = 7;
const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
const mix = (atoms, n) => Array.from({ length: n }, () => atoms[below(atoms.length)]).join("");
const atoms = [..."aZ7'/.-_ \n\r\t中ʰǅ\u0301é²\u3000😀", "  ", "the", "'s", "'LL", "Word", "ing"];
for (let i = 0; i < 120; i++) texts.push({ text: mix(atoms, 50) });
texts.push({ text: mix([..."etaoinshr"], 7000) }, { text: mix([..."=-*#"], 7000) });

const encoding = get_encoding("o200k_base");
const lines = texts.map((t) => JSON.stringify({ ...t, tokens: encoding.encode_ordinary(t.text.repeat(t.repeat ?? 1)).length }));
console.log(`[\n${lines.join(",\n")}\n]`);
