package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"gutcheck/features/report"
)

func (b *browser) visible(selector string) any {
	b.t.Helper()
	return b.eval("[...document.querySelectorAll(`" + selector + "`)].filter(e => e.checkVisibility()).map(e => e.textContent.trim()).join(' | ')")
}

func (b *browser) assertSelfContained() {
	b.t.Helper()
	assert.Len(b.t, b.seen("Network.requestWillBeSent"), 1, "only the page itself is loaded")
	assert.Empty(b.t, b.seen("Log.entryAdded"))
	assert.Empty(b.t, b.seen("Runtime.exceptionThrown"))
}

func TestHTMLInChromium(t *testing.T) {
	const background = "getComputedStyle(document.body).backgroundColor"
	const light, dark = "rgb(247, 246, 243)", "rgb(17, 19, 22)"
	b := startBrowser(t)
	b.emulate(1200, "light")
	b.open(render(t, "html", report.FromRun(saved(t))))
	b.screenshot("light")
	assert.Equal(t, "computes the total | rounds down | computeTotal | shipsFree | isEmpty | formatPrice | formatDate | rank | tax", b.visible(".name"))
	assert.Equal(t, "987654321 | -987654321", b.visible("#finding-c41f0a .trial ins"))
	assert.Equal(t, "true | total >= | 100", b.visible(".missed"))
	assert.Contains(t, b.visible(".snippet pre"), "assert.strictEqual(computeTotal(")

	b.click(`[data-tag="untested"]`)
	b.click(`[data-tag="with missed mutants"]`)
	assert.Equal(t, "shipsFree | formatPrice | formatDate", b.visible(".name"))
	b.click("#search")
	b.call("Input.insertText", object{"text": "SHIPS"}, nil)
	assert.Equal(t, "Functions | shipsFree", b.visible("h2, .name"))
	assert.Empty(t, b.visible("td pre"))
	b.click("#finding-7be210 .receipt summary")
	assert.Equal(t, "true !== false | false !== true", b.visible("td pre"))

	assert.Equal(t, light, b.eval(background))
	b.emulate(1200, "dark")
	assert.Equal(t, dark, b.eval(background))
	b.screenshot("dark")
	b.click("#theme")
	assert.Equal(t, light, b.eval(background))
	b.click("#search")
	b.call("Input.insertText", object{"text": "no such name"}, nil)
	assert.Equal(t, "Nothing matches these filters.", b.visible(".name, #no-match"))
	b.assertSelfContained()

	b.emulate(1200, "light")
	b.open(render(t, "html", report.FromRun(savedAs(t, "report-tests.json"))))
	b.screenshot("tests")
	assert.Equal(t, "hollow test | idle test | skipped test | pins | catches", b.visible("nav + .cards .badge"))
	assert.Equal(t, "warn good", b.eval("[...document.querySelectorAll('.bar span')].map(e => e.className).join(' ')"))
	b.click(`[data-tag="unpinned"]`)
	assert.Equal(t, "shipsFree", b.visible(".name"))
	assert.Equal(t, "3 | 4", b.visible(".unrun .number"))
	b.click(`[data-tag="unpinned"]`)
	b.click(`[data-tag="pins"]`)
	b.click(`[data-tags="pins"] > summary`)
	b.click(`[data-tags="pins"] .receipt summary`)
	assert.Equal(t, "the old body of tax | failed", b.visible("td code, td b"))
	b.assertSelfContained()

	b.emulate(380, "light")
	b.open(render(t, "html", report.FromRun(awkwardReport(t))))
	b.screenshot("narrow")
	assert.Contains(t, b.visible(".name"), `<img src=x onerror="document.title='ran'"></script>`)
	assert.Equal(t, []any{0.0, 1.0}, b.eval("[document.images.length, document.scripts.length]"))
	assert.Equal(t, 380.0, b.eval("document.documentElement.scrollWidth"), "nothing sticks out of a phone's screen")
	b.assertSelfContained()
}
