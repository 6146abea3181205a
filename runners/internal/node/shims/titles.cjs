// Fills in the title of one row of a table of tests.
'use strict';

const { inspect } = require('node:util');

const PLACEHOLDER = /%[sdifjoOp%]|\$[A-Za-z_]\w*(\.\w+)*/g;

/** @param {unknown} value */
const shown = (value) => (typeof value === 'string' ? value : inspect(value, { breakLength: Infinity, depth: 1 }));

/**
 * @param {string} title
 * @param {any[]} values
 */
function titleOfRow(title, values) {
  const left = [...values];
  return title.replace(PLACEHOLDER, (placeholder) => {
    if (placeholder === '%%') return '%';
    if (placeholder[0] === '%') return left.length > 0 ? shown(left.shift()) : placeholder;
    const value = placeholder.slice(1).split('.').reduce((holder, name) => holder?.[name], values[0]);
    return value === undefined ? placeholder : shown(value);
  });
}

/** @type {(title: string, index: number) => string} */
const numbered = (title, index) => title.replace(/%%|%#|\$#/g, (placeholder) => (placeholder === '%%' ? placeholder : String(index)));

module.exports = { numbered, titleOfRow };
