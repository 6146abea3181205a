'use strict';
// Combines shapes: those of several calls, and the declared one with those seen.

/** @typedef {import('./types').Shape} Shape */

/** @type {Shape} */
const UNKNOWN = Object.freeze({ t: 'unknown' });

/**
 * What a promise resolves to, or else the shape itself.
 * @param {Shape} shape
 */
function settled(shape) {
  return shape.t === 'promise' ? (shape.of ?? UNKNOWN) : shape;
}

/** @param {Shape} shape */
function isAbsent(shape) {
  return ['null', 'undefined'].includes(settled(shape).t);
}

/**
 * Combines the matching parts of two shapes of one type.
 * @param {Shape} shape
 * @param {Shape} other
 * @param {(part: Shape, other: Shape | undefined) => Shape} combine
 * @returns {Shape}
 */
function combineParts(shape, other, combine) {
  const { of, key, items } = shape;
  /** @type {(item: Shape, index: number) => Shape | undefined} */
  const match = ({ name }, index) => (name === undefined ? other.items?.[index] : other.items?.find((item) => item.name === name));
  return {
    ...shape,
    ...((of || other.of) && { of: combine(of ?? UNKNOWN, other.of) }),
    ...(key && { key: combine(key, other.key) }),
    ...(items && { items: items.map((item, index) => ({ ...combine(item, match(item, index)), name: item.name })) }),
  };
}

/**
 * Fills what is unknown in a shape, such as the elements of an empty list, from another.
 * @param {Shape} shape
 * @param {Shape | undefined} other
 * @returns {Shape}
 */
function fill(shape, other) {
  if (!other) return shape;
  if (shape.t === 'unknown') return other;
  return shape.t === other.t ? combineParts(shape, other, fill) : shape;
}

/**
 * Refines a seen shape with what only the declared type tells: enums, tuples, and what was not seen.
 * @param {Shape} seen
 * @param {Shape | undefined} declared
 * @returns {Shape}
 */
function refine(seen, declared) {
  if (!declared || declared.t === 'unknown' || seen.t === 'null' || seen.t === 'undefined') return seen;
  if (seen.t === 'unknown' || declared.t === 'enum') return declared;
  if (seen.t === declared.t) return combineParts(seen, declared, refine);
  // An async function's result is seen before it is wrapped.
  if (declared.t === 'promise') return refine(seen, declared.of);
  if (seen.t === 'list' && declared.t === 'tuple') {
    return { t: 'tuple', items: declared.items?.map((item) => fill(item, seen.of)) };
  }
  if (seen.t === 'tuple' && declared.t === 'list') return refine({ t: 'list', of: seen.items?.[0] }, declared);
  return seen;
}

/**
 * Tells calls apart, cheaply and the same way in every process.
 * @param {ArrayLike<unknown>} args
 */
function argumentKey(args) {
  let key = '';
  for (let index = 0; index < Math.min(args.length, 4); index++) {
    const value = args[index];
    const isObject = typeof value === 'function' || (typeof value === 'object' && value !== null);
    key += `${typeof value}:${isObject ? '' : String(value).slice(0, 24)},`;
  }
  return key;
}

module.exports = { UNKNOWN, argumentKey, fill, isAbsent, refine, settled };
