// npm install && node track.js tracker.proto localhost:50051 first.jpg second.jpg ...
// Sends the images as frames at 25 fps, and prints each one's tracks as a line of JSON.
const fs = require("node:fs");
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

const [proto, address, ...images] = process.argv.slice(2);
const { TrackerService } = grpc.loadPackageDefinition(loader.loadSync(proto, { longs: Number, arrays: true })).footfall.v1;
const call = new TrackerService(address, grpc.credentials.createInsecure()).Track();
let sequence = 0;

function sendNext() {
  if (sequence === images.length) return call.end();
  const data = fs.readFileSync(images[sequence++]);
  call.write({ frameSet: { sequence, timeUs: 40000 * sequence, frames: [{ data }] } });
}

call.on("data", ({ result }) => {
  if (result) console.log(JSON.stringify(result.drop ?? { ids: result.tracks.ids, boxes: result.tracks.boxesPx }));
  sendNext();
});
call.write({ open: { stream: `node-${process.pid}` } });
