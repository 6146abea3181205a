'use strict';
// Writes values as short source text, for receipts.

const { types } = require('node:util');
const { className, firstOf, ownFields, peek } = require('./inspect.cjs');

const MAX_LENGTH = 200;
const MAX_ELEMENTS = 20;
const MAX_DEPTH = 4;
const CUT = '…';

/** @param {string} text */
function quote(text) {
  return `'${JSON.stringify(text.slice(0, MAX_LENGTH)).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
}

/**
 * Joins parts until the room is used up.
 * @template T
 * @param {T[]} parts
 * @param {number} room
 * @param {(part: T, room: number) => string} write
 */
function join(parts, room, write) {
  let text = '';
  for (const [index, part] of parts.entries()) {
    if (index > 0) text += ', ';
    if (text.length >= room || index >= MAX_ELEMENTS) return text + CUT;
    text += write(part, room - text.length);
  }
  return text;
}

/** @type {(value: any, room: number, depth: number) => string} */
function source(value, room, depth) {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return peek(value, 'name') || `() => ${CUT}`;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (types.isProxy(value) || depth > MAX_DEPTH) return CUT;
  const type = className(Object.getPrototypeOf(value));
  const elements = () => `[${join(firstOf(value, MAX_ELEMENTS + 1), room, (element, left) => source(element, left, depth + 1))}]`;
  if (Array.isArray(value)) return elements();
  if (types.isMap(value) || types.isSet(value)) return `new ${type}(${elements()})`;
  if (types.isTypedArray(value)) return `${type}.from(${elements()})`;
  if (types.isDate(value)) return `new Date(${quote(Date.prototype.toJSON.call(value) ?? 'invalid')})`;
  if (types.isRegExp(value)) return RegExp.prototype.toString.call(value);
  if (types.isNativeError(value)) return `new ${type}(${source(peek(value, 'message'), room, depth + 1)})`;
  if (types.isPromise(value)) return `Promise.resolve(${CUT})`;
  const fields = join(ownFields(value, MAX_ELEMENTS + 1), room, ([name, field], left) => {
    const key = /^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name);
    return `${key}: ${field.get ? CUT : source(field.value, left, depth + 1)}`;
  });
  return `${type && type !== 'Object' ? `${type} ` : ''}${fields ? `{ ${fields} }` : '{}'}`;
}

/** @param {ArrayLike<unknown>} values */
function previewAll(values) {
  try {
    const given = firstOf(values, MAX_ELEMENTS + 1);
    while (given.length > 0 && given.at(-1) === undefined) given.pop();
    const text = join(given, MAX_LENGTH, (value, room) => source(value, room, 0));
    return text.length > MAX_LENGTH ? text.slice(0, MAX_LENGTH) + CUT : text;
  } catch {
    return CUT;
  }
}

/** @param {unknown} value */
function preview(value) {
  return previewAll([value]) || 'undefined';
}

module.exports = { preview, previewAll };
