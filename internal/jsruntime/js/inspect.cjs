'use strict';
// Looks into values without running their code: no getter, proxy trap or toString.

const { types } = require('node:util');

/**
 * @param {object} object
 * @param {number} limit
 * @returns {[string, PropertyDescriptor][]}
 */
function ownFields(object, limit) {
  return Object.keys(object)
    .slice(0, limit)
    .map((name) => [name, Object.getOwnPropertyDescriptor(object, name) ?? {}]);
}

/**
 * Finds a plain property, own or inherited.
 * @param {any} object
 * @param {PropertyKey} name
 * @returns {any}
 */
function peek(object, name) {
  for (; object != null && !types.isProxy(object); object = Object.getPrototypeOf(object)) {
    const descriptor = Object.getOwnPropertyDescriptor(object, name);
    if (descriptor) return descriptor.value;
  }
  return undefined;
}

/**
 * @param {object | null} prototype
 * @returns {string} "" for no prototype
 */
function className(prototype) {
  if (prototype === null) return '';
  const name = peek(peek(prototype, 'constructor'), 'name');
  return typeof name === 'string' && name ? name : 'Object';
}

/**
 * The first elements of a built-in list or set, or the first entries of a map.
 * @param {any} collection
 * @param {number} limit
 * @returns {any[]}
 */
function firstOf(collection, limit) {
  const { prototype } = types.isMap(collection) ? Map : types.isSet(collection) ? Set : Array;
  const found = [];
  for (const element of /** @type {any} */ (prototype)[Symbol.iterator].call(collection)) {
    if (found.push(element) >= limit) break;
  }
  return found;
}

module.exports = { className, firstOf, ownFields, peek };
