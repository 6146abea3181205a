package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"gutcheck/internal/source"
)

func rowsOf(t *testing.T, path, code string) (rows []Definition) {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, path), []byte(code), 0o600))
	document := (&Catalog{Tree: source.NewTree(root, []string{path})}).Document(path)
	for i := range document.Functions {
		rows = append(rows, Definition{Document: document, Function: &document.Functions[i]})
	}
	return rows
}

func namesOf(rows []Definition) string {
	var names []string
	for _, row := range rows {
		names = append(names, row.Function.Qualified)
	}
	return strings.Join(names, " ")
}

func TestHandlersInAFactoryGetRows(t *testing.T) {
	for _, each := range [][3]string{
		{"js", "app.get('/a', auth, wrap(async (q) => { const g = () => 1 }))", "f.app.get('/a') f.g"},
		{"js", "router.route('/a').get(() => 1).post(() => 2)", "f.route('/a').get() f.route('/a').post()"},
		{"js", "app.use((req, res, next) => next()); app.get(PATH, (req, res) => {})", "f.app.use() f.app.get(PATH)"},
		{"js", "io.on('connection', (s) => { s.on(Events.Chat, () => {}) })", "f.io.on('connection') f.s.on(Events.Chat)"},
		{"js", "program.command('add').option('-f').action(() => {})", "f.command('add').action()"},
		{"js", "new Promise((done) => createServer((req, res) => {}).listen(0, () => done()))", "f.createServer()"},
		{"js", "cache.get('key', () => 1); a.map(() => 1); a.subscribe(() => {}); action(() => {}); req.on('data', () => {})", ""},
		{"js", "app.get('/a', a.map(() => 1)); new Promise((done) => child.on('exit', () => done()))", ""},
		{"py", "a.add_url_rule('/a', view_func=lambda: 1); a.on('paid', lambda e: 1); a.get('/b')(lambda: 2)", "f.a.add_url_rule('/a') f.a.on('paid') f.a.get('/b')"},
		{"py", "a.get('key', lambda: 1); sorted(a, key=lambda x: x)", ""},
		{"go", `mux.Handle("GET /a", http.HandlerFunc(func() { g := func() {} }))`, "f.mux.Handle('GET /a') f.g"},
		{"go", `r.Route("/a", func(r Router) { r.Get("/", func() {}) }); _ = &Command{RunE: func() {}}`, "f.r.Get('/') f.RunE"},
		{"go", `cache.Get("key", func() {}); go func() {}(); once.Do(func() {}); _ = Pool{New: func() {}}`, ""},
	} {
		rows := rowsOf(t, "a."+each[0], strings.Replace(frames[each[0]], "%", each[1], 1))
		assert.Equal(t, each[2], namesOf(rows[1:]), each[1])
	}
}

func TestWhatOnlyDeclaresGetsNoRow(t *testing.T) {
	for members, want := range map[string]string{
		"constructor(@Inject(forwardRef(() => B)) private b: B, readonly n = 1) { super(b.c) }": "",
		"@Field(type => [B]) @Api({ type: () => m.B }) @OneToMany(() => B, (b) => b.a) bs: B[]": "",
		"constructor(b) { this.b = b }":                                                                    "A.constructor",
		"constructor(b) { super({ key: b.get('key') }) }":                                                  "A.constructor",
		"constructor(private now = () => Date.now()) {}":                                                   "A.constructor",
		"@If((o) => o.isOn) @Transform(({ value }) => value.trim()) @Default(() => MAX_SIZE) name: string": "A.If() A.Transform() A.Default()",
	} {
		assert.Equal(t, want, namesOf(rowsOf(t, "a.ts", "class A extends Z { "+members+" }")), members)
	}
}

func TestIdsDoNotDependOnWhatGetsARow(t *testing.T) {
	rows := rowsOf(t, "a.ts", "class A { @Type(() => B) b; @Type((o) => pick(o)) c }")
	assert.Equal(t, ID("a.ts", "function", "A.Type()", "1"), rows[0].ID())

	mutant := mutantsOf(t, "js", "a.on('paid', () => { b = true })")[1]
	require.Equal(t, "a.on('paid')", mutant.In.Function.Name)
	key := strings.Join([]string{ID("a.js", "function", "f", "0"), string(mutant.Kind), "true", "false"}, "\x00")
	assert.Equal(t, ID("a.js", "mutant", key, "0"), mutant.ID)
}
