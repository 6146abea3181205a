package javascript

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/internal/source"
)

const linkedProject = `
-- package.json --
{"name": "shop", "imports": {"#db/*": {"default": "./src/db/*.js"}}, "dependencies": {"lodash": "4"}}
-- tsconfig.json --
{"extends": "./config/base", /* the rest */ "compilerOptions": {},}
-- config/base.json --
{"compilerOptions": {"paths": {"@/*": ["../src/*"]}}} // shared
-- deno.jsonc --
{"imports": {"$cart": "./src/cart.ts", "@std/fs": "jsr:@std/fs@1", "@shop/tax": "jsr:@shop/tax"}}
-- packages/tax/deno.json --
{"name": "@shop/tax", "exports": {"./vat": "./vat.ts"}}
-- packages/tax/vat.ts --
-- src/cart.ts --
-- src/db/users.js --
-- src/tax/index.tsx --
-- src/rates.json --
-- src/View.vue --
-- src/lib/Chip.svelte --
-- packages/money/package.json --
{"name": "@shop/money", "exports": {".": {"types": "./x.d.ts", "import": "./src/index.js"}, "./fx/*": "./src/fx/*.js"}}
-- packages/money/src/index.ts --
-- packages/money/src/fx/euro.js --
-- packages/built/package.json --
{"name": "built", "main": "dist/index.js"}
`

func linksOf(t *testing.T, content string) source.Links {
	return Language{}.Links(treeOf(t, linkedProject+"-- src/main.ts --\n"+content), "src/main.ts")
}

func TestLinks(t *testing.T) {
	for content, want := range map[string]string{
		"import { a } from './cart'":                             "[src/cart.ts] false",
		"export * from './cart.js'":                              "[src/cart.ts] false",
		"const a = require('./tax'); import '../src/cart'":       "[src/cart.ts src/tax/index.tsx] false",
		"await import('@/cart')":                                 "[src/cart.ts] false",
		"import a from '#db/users'":                              "[src/db/users.js] false",
		"import a from '@shop/money'":                            "[packages/money/src/index.ts] false",
		"import a from '@shop/money/fx/euro'":                    "[packages/money/src/fx/euro.js] false",
		"require('../packages/money')":                           "[packages/money/src/index.ts] false",
		"vi.importActual('./cart')":                              "[src/cart.ts] false",
		"import 'lodash/fp'; import 'fs'; import './rates.json'": "[] false",
		"import a from 'built'":                                  "[] true",
		"import a from '~/cart'":                                 "[] true",
		"import a from '../dist/cart.js'":                        "[] true",
		"import a from './View.vue'":                             "[src/View.vue] false",
		"import '$lib/Chip.svelte'; import '$app/state'":         "[src/lib/Chip.svelte] false",
		"import 'bun:test'; import 'jsr:@std/path'":              "[] false",
		"import '$cart'; import '@std/fs/walk'":                  "[src/cart.ts] false",
		"Bun.spawn(['bun', 'cli.ts'])":                           "[] true",
		"require('child_process').spawn('git', args)":            "[] false",
		"require('child_process').spawn('node', args)":           "[] true",
		"import { fork } from 'node:child_process'":              "[] true",
		"import.meta.glob<Page>(['@/tax/*.tsx', '!x'])":          "[src/tax/index.tsx] false",
		"import.meta.glob('./*.json', { eager: true })":          "[] false",
		"import.meta.glob('~/pages/*.vue')":                      "[] true",
		"import(`./db/${name}.js`)":                              "[src/db/users.js] false",
		"import(`${dir}/a.js`)":                                  "[] true",
		"toast(`Removed from \"${name}\"`) // from 'idle'":       "[] false",
		"import * as a from 'built'":                             "[] true",
		"import '@shop/tax/vat'":                                 "[packages/tax/vat.ts] false",
		"require(name)":                                          "[] true",
	} {
		links := linksOf(t, content)
		assert.Equal(t, want, fmt.Sprint(links.Files, links.Open), content)
	}
}

func TestAliases(t *testing.T) {
	for content, want := range map[string]string{
		"import total, { net as gross, tax } from './cart'":     "[{gross net} {total default@src/cart.ts}]",
		"export { net as gross, default as sum } from './cart'": "[{gross net} {sum default@src/cart.ts}]",
		"export { default } from './cart'":                      "[{default@src/main.ts default@src/cart.ts}]",
		"export default total;":                                 "[{default@src/main.ts total}]",
		"const total = require('./cart')":                       "[{total default@src/cart.ts}]",
		"const { net: gross } = require('./cart')":              "[{gross net}]",
		"module.exports = { gross: net, tax }":                  "[{gross net}]",
		"exports.gross = net":                                   "[{gross net}]",
		"import lodash from 'lodash'":                           "[]",
	} {
		assert.Equal(t, want, fmt.Sprint(linksOf(t, content).Aliases), content)
	}
}

func TestOnlyATestThatLoadsNothingIsOpen(t *testing.T) {
	tree := treeOf(t, "-- test/a.js --\nit('adds', () => add(1))\n-- test/factory.js --\nexport default () => ({ id: 1 })\n")
	assert.True(t, Language{}.Links(tree, "test/a.js").Open)
	assert.False(t, Language{}.Links(tree, "test/factory.js").Open)
}
