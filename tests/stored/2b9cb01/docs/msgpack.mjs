// The part of msgpack that the protocol uses. Any msgpack library can take its place.

function tagged(tag, number) {
  const bytes = Buffer.alloc(5, tag);
  bytes.writeUInt32BE(number, 1);
  return bytes;
}

// Always the widest form of a type: longer than need be, and as valid.
export function encode(value) {
  if (value === null) return Buffer.of(0xc0);
  if (typeof value === "boolean") return Buffer.of(value ? 0xc3 : 0xc2);
  if (typeof value === "number") {
    const bytes = Buffer.alloc(9, Number.isInteger(value) ? 0xd3 : 0xcb);
    if (Number.isInteger(value)) bytes.writeBigInt64BE(BigInt(value), 1);
    else bytes.writeDoubleBE(value, 1);
    return bytes;
  }
  if (typeof value === "string") {
    const text = Buffer.from(value);
    return Buffer.concat([tagged(0xdb, text.length), text]);
  }
  if (Array.isArray(value)) return Buffer.concat([tagged(0xdd, value.length), ...value.map(encode)]);
  const entries = Object.entries(value);
  return Buffer.concat([tagged(0xdf, entries.length), ...entries.flat().map(encode)]);
}

export function decode(bytes) {
  let offset = 0;
  const take = (size) => bytes.subarray(offset, (offset += size));
  const unsigned = (size) =>
    size === 8 ? Number(take(8).readBigUInt64BE()) : take(size).readUIntBE(0, size);
  const signed = (size) =>
    size === 8 ? Number(take(8).readBigInt64BE()) : take(size).readIntBE(0, size);
  const text = (size) => take(size).toString();
  const array = (length) => Array.from({ length }, next);
  const map = (length) => Object.fromEntries(Array.from({ length }, () => [next(), next()]));

  function next() {
    const tag = unsigned(1);
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag - 0x80);
    if (tag < 0xa0) return array(tag - 0x90);
    if (tag < 0xc0) return text(tag - 0xa0);
    if (tag >= 0xe0) return tag - 0x100;
    if (tag === 0xc0) return null;
    if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
    if (tag === 0xca) return take(4).readFloatBE();
    if (tag === 0xcb) return take(8).readDoubleBE();
    if (tag >= 0xcc && tag <= 0xcf) return unsigned(1 << (tag - 0xcc));
    if (tag >= 0xd0 && tag <= 0xd3) return signed(1 << (tag - 0xd0));
    if (tag >= 0xd9 && tag <= 0xdb) return text(unsigned(1 << (tag - 0xd9)));
    if (tag === 0xdc || tag === 0xdd) return array(unsigned(2 << (tag - 0xdc)));
    if (tag === 0xde || tag === 0xdf) return map(unsigned(2 << (tag - 0xde)));
    throw new Error(`The protocol does not use the msgpack type 0x${tag.toString(16)}.`);
  }
  return next();
}
