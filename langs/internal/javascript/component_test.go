package javascript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func TestFunctionsOfComponents(t *testing.T) {
	for _, each := range []struct{ name, content, want string }{
		{"a.vue", "<template>\n<p @click=\"() => n++\">é {{ a < b }}</p>\n</template>\n<script setup>\nconst total = computed(() => 1)\nlet stop = () => {}\n</script>", "total:5"},
		{"a.vue", "<script lang='ts'>export const a = () => 1</script>\n<script setup lang=ts generic=\"T extends Array<string>\">\n(b)\nfunction c(x: T) {}\n</script >", "a:1 c:4"},
		{"a.vue", "<!--\n<script>function gone() {}</script>\n-->\n<script>\nexport default { methods: { save() {} } }\n</script>\n<docs>\n<script>function shown() {}</script>\n</docs>", "save:5"},
		{"a.vue", "<script src=\"./a.js\" />\n<style>\np { color: red }\n</style>", ""},
		{"a.vue", "<script setup>\nconst Page = defineAsyncComponent(() => import('./Page.vue'))\n</script>", ""},
		{"a.vue", "<script setup lang=\"tsx\">\nconst Row = (p: Props) => <b>{p.a}</b>\n</script>", "Row:2"},
		{"a.svelte", "<script module>function a() {}</script><script>\nfunction b() {}\n</script>\n<svelte:head>\n<script>function tag() {}</script>\n</svelte:head>", "a:1 b:2"},
		{"a.svelte", "<script>function a() {}</script>\n{@html '<script>function text() {}</script>'}\n<script type=\"application/ld+json\">{\"a\": 1}</script>", "a:1"},
		{"a.astro", "---\nconst a = (n: number) => n\n---\n<p>---</p>\n<script>function b() {}</script>\n<script is:inline>function c() {}</script>", "a:2 b:5"},
		{"a.astro", "<p>No code</p>", ""},
	} {
		for _, content := range []string{each.content, "\ufeff" + strings.ReplaceAll(each.content, "\n", "\r\n")} {
			file, err := Language{}.Parse(nil, each.name, []byte(content))
			require.NoError(t, err)
			var rows []string
			for _, f := range file.Functions {
				rows = append(rows, fmt.Sprintf("%s:%d", f.Name, f.Line))
			}
			assert.Equal(t, each.want, strings.Join(rows, " "), content)
			assert.False(t, file.Damaged, content)
		}
	}
}

func TestAHandlerThatOnlyCancelsReturnsNothing(t *testing.T) {
	for content, want := range map[string]source.Returns{
		"const onDrop = (event: DragEvent) => { if (!ok) return false; move() }":         source.ReturnsNothing,
		"function onSubmit(e) { e.preventDefault(); save(); return false }":              source.ReturnsNothing,
		"const isEnter = (e: KeyboardEvent) => { if (e.key) return true; return false }": source.ReturnsValue,
		"function check(a) { if (!a) return false }":                                     source.ReturnsValue,
	} {
		file, err := Language{}.Parse(nil, "a.ts", []byte(content))
		require.NoError(t, err)
		assert.Equal(t, want, file.Functions[0].Returns, content)
	}
}
