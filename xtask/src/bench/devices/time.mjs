// As the runtime's example time.rs, through the JavaScript package in the folder that is given first.

const [folder, blob, rows] = process.argv.slice(2);
const model = await (await import(`${folder}/pathlearn.js`)).load(blob);
const values = model.channels.map((_, channel) =>
  Float64Array.from({ length: rows }, (_, row) => Math.sin((channel * rows + row) ** 2)),
);
let least = Infinity;
for (let turn = 0; turn < 3000; turn++) {
  const start = performance.now();
  model.predict({ values });
  least = Math.min(least, performance.now() - start);
}
console.log(least / 1000);
