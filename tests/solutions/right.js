// A right solution. It reads /dev/stdin, as Baekjoon solutions do, and its deep recursion needs
// a larger stack than Node has by default.
const numbers = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const ends = Array.from({ length: 101 }, (_, square) => square);
for (let k = 2; k < numbers.length; k += 2) ends[numbers[k]] = numbers[k + 1];
const rolls = new Map([[1, 0]]);
for (const [at, count] of rolls)
  for (const next of ends.slice(at + 1, at + 7)) if (!rolls.has(next)) rolls.set(next, count + 1);
const deep = (n) => (n ? deep(n - 1) + 0 : rolls.get(100));
console.log(deep(200000));
