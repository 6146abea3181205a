package rust

import (
	"regexp"
	"slices"
	"strings"
)

const (
	huge    = "987654321"
	ioError = std + "::io::Error::new(" + std + "::io::ErrorKind::Other, " + sentinel + ")"
)

// numbers holds the high and low value of each number type.
var numbers = map[string][2]string{
	"u8": {"255", "0"}, "u16": {"65535", "0"}, "u32": {huge, "0"}, "u64": {huge, "0"}, "u128": {huge, "0"}, "usize": {huge, "0"},
	"i8": {"127", "-128"}, "i16": {"32767", "-32768"}, "i32": {huge, "-" + huge}, "i64": {huge, "-" + huge},
	"i128": {huge, "-" + huge}, "isize": {huge, "-" + huge}, "f32": {huge, "-" + huge}, "f64": {huge, "-" + huge},
}

// scalars holds the code of the high and low value of standard types that have no parts.
var scalars = map[string][2]string{
	"bool":       {"true", "false"},
	"char":       {`'\u{10ffff}'`, `'\0'`},
	"Ordering":   {std + "::cmp::Ordering::Less", std + "::cmp::Ordering::Greater"},
	"ExitCode":   {std + "::process::ExitCode::from(255)", std + "::process::ExitCode::SUCCESS"},
	"SystemTime": {std + "::time::UNIX_EPOCH + " + std + "::time::Duration::from_secs(9876543210)", std + "::time::UNIX_EPOCH"},
	"Instant":    {std + "::time::Instant::now() + " + std + "::time::Duration::from_secs(" + huge + ")", std + "::time::Instant::now()"},
	"Ipv4Addr":   {std + "::net::Ipv4Addr::new(127, 98, 76, 54)", std + "::net::Ipv4Addr::new(127, 0, 0, 2)"},
	"IpAddr":     {std + "::net::IpAddr::from([127, 98, 76, 54])", std + "::net::IpAddr::from([127, 0, 0, 2])"},
	"SocketAddr": {std + "::net::SocketAddr::from(([127, 98, 76, 54], 0))", std + "::net::SocketAddr::from(([127, 0, 0, 2], 0))"},
}

// parsed holds texts that parse to the high and low value of common types of other crates.
var parsed = map[string][2]string{
	"Decimal": {huge, "-" + huge}, "BigDecimal": {huge, "-" + huge}, "BigInt": {huge, "-" + huge}, "BigUint": {huge, "0"},
	"Uuid":          {"ffffffff-ffff-ffff-ffff-ffffffffffff", "00000000-0000-0000-0000-000000000000"},
	"NaiveDate":     {"2987-06-05", "1234-05-06"},
	"NaiveDateTime": {"2987-06-05T04:03:02", "1234-05-06T07:08:09"},
	"DateTime":      {"2987-06-05T04:03:02Z", "1234-05-06T07:08:09Z"},
	"Url":           {"gutcheck:wrong-high", "gutcheck:wrong-low"},
	"Regex":         {"gutcheck-wrong", ""},
	"Version":       {huge + ".0.0", "0.0.0"},
}

// cells holds the paths of the standard types that wrap one value and have a new function.
var cells = map[string]string{
	"Cell": "cell::Cell", "RefCell": "cell::RefCell", "Mutex": "sync::Mutex", "RwLock": "sync::RwLock", "ManuallyDrop": "mem::ManuallyDrop",
}

var (
	pointers = map[string]string{"Box": "boxed::Box", "Rc": "rc::Rc", "Arc": "sync::Arc"}
	lists    = strings.Fields("Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet IndexSet FxHashSet AHashSet")
	tables   = strings.Fields("HashMap BTreeMap IndexMap FxHashMap AHashMap DashMap")
)

const (
	convert = std + "::convert::From::from(%s)"
	collect = std + "::iter::FromIterator::from_iter(%s)"
)

// ofLibrary returns a value of a type from outside the repository, if it is one that we know.
func (b *builder) ofLibrary(s shape, name string) value {
	switch {
	case numbers[s.name][0] != "":
		return b.number(s.name)
	case scalars[s.name][0] != "" && s.isStandard() && !s.from("atomic"):
		code := b.pick(scalars[s.name][0], scalars[s.name][1])
		return value{code: code, words: standardPath.ReplaceAllString(code, "")}
	case s.name == "Option":
		return b.present(s.arg(0), name)
	case s.isResult() && s.holdsNothing():
		return literal("()").in(std+"::result::Result::Ok(%s)", "Ok(%s)")
	case s.isResult():
		return b.build(s.arg(0), name).in(std+"::result::Result::Ok(%s)", "Ok(%s)")
	case s.name == "Poll":
		return b.build(s.arg(0), name).in(std+"::task::Poll::Ready(%s)", "Ready(%s)")
	case s.name == "Duration" && s.isStandard():
		return b.number("u64").in(std+"::time::Duration::from_secs(%s)", "%s s")
	case s.name == "PhantomData":
		return value{code: std + "::marker::PhantomData", words: "PhantomData"}
	case s.name == "Range" && len(s.args) == 1:
		low := *b
		low.high = false
		return join(low.build(s.arg(0), "").in("start: %s", "start: %s"), b.build(s.arg(0), "").in("end: %s", "end: %s")).
			in(std+"::ops::Range { %s }", "Range { %s }")
	case cells[s.name] != "" && s.isStandard():
		return b.build(s.arg(0), name).in(std+"::"+cells[s.name]+"::new(%s)", "%s")
	case b.constant:
		return b.ofConstant(s)
	}
	return b.ofHeap(s, name)
}

// present returns Some of a value. With none to hold, None stands in; as a field, it is wrong enough.
func (b *builder) present(held written, name string) value {
	if inner := b.build(held, name); inner.ok() && (!inner.standIn || len(b.open) == 0) {
		return inner.in(std+"::option::Option::Some(%s)", "Some(%s)")
	}
	return value{std + "::option::Option::None", "None", len(b.open) == 0}
}

func (b *builder) number(typ string) value {
	words := b.pick(numbers[typ][0], numbers[typ][1])
	if b.constant || !strings.HasSuffix(words, huge) {
		return value{code: words + typ, words: words}
	}
	return value{code: runtime + "::number(" + words + typ + ", " + strings.Replace(words, huge, "7", 1) + typ + ")", words: words}
}

// ofConstant returns the empty string or list, which is all that a const fn can make of them.
func (b *builder) ofConstant(s shape) value {
	switch s.name {
	case "String":
		return value{std + "::string::String::new()", `""`, b.high}
	case "Vec":
		return value{std + "::vec::Vec::new()", "[]", b.high}
	}
	return value{}
}

func (b *builder) ofHeap(s shape, name string) value {
	switch {
	case s.name == "String" || s.name == "OsString" || s.name == "Bytes" && !s.isStandard() || s.name == "Value" && s.from("serde_json", "toml", "serde_yaml"):
		return b.text(name).in(convert, "%s")
	case s.name == "PathBuf" || s.name == "Utf8PathBuf":
		return b.path().in(convert, "%s")
	case cells[s.name] != "":
		return b.build(s.arg(0), name).in("::"+strings.Join(s.foreign, "::")+"::new(%s)", "%s")
	case s.name == "Cow":
		return b.pointer(pointers["Box"], s.arg(0), name).in(std+"::borrow::Cow::Owned((%s).into())", "%s")
	case pointers[s.name] != "":
		return b.pointer(pointers[s.name], s.arg(0), name)
	case s.name == "Pin":
		return b.ofShape(s.arg(0).shape().arg(0).shape(), name).in(std+"::boxed::Box::pin(%s)", "%s")
	case s.name == "BoxFuture" || s.name == "LocalBoxFuture":
		return b.build(s.arg(0), name).in(std+"::boxed::Box::pin("+std+"::future::ready(%s))", "%s")
	case slices.Contains(lists, s.name):
		return collection(b.elements(s.arg(0), name))
	case slices.Contains(tables, s.name):
		if b.high {
			if entry := join(b.build(s.arg(0), ""), b.build(s.arg(1), "")); entry.ok() {
				return collection(entry.in("[(%s)]", "[(%s)]"))
			}
		}
		return collection(b.empty())
	case strings.HasPrefix(s.name, "NonZero"):
		return value{code: std + "::convert::TryFrom::try_from(" + b.pick("127", "1") + nonZeroBase(s) + ").unwrap()", words: b.pick("127", "1")}
	case strings.HasPrefix(s.name, "Atomic") && numbers[strings.ToLower(s.name[len("Atomic"):])][0] != "":
		return b.number(strings.ToLower(s.name[len("Atomic"):])).in(convert, "%s")
	case s.name == "AtomicBool":
		return literal(b.pick("true", "false")).in(convert, "%s")
	case parsed[s.name][0] != "" && b.guess:
		return literal(`"`+b.pick(parsed[s.name][0], parsed[s.name][1])+`"`).in("%s.parse().unwrap()", "%s")
	}
	return b.ofError(s)
}

func nonZeroBase(s shape) string {
	return strings.ToLower(strings.TrimPrefix(s.name, "NonZero")) + s.arg(0).node.Text()
}

func collection(elements value) value {
	if elements.code == "[]" {
		elements.code = byDefault
		return elements
	}
	return elements.in(collect, "%s")
}

// ofError returns a value of a known error type. A Result alias names its error by the module that it is from.
func (b *builder) ofError(s shape) value {
	code := ""
	switch isError := s.name == "Error" || s.name == "Report" || s.name == "Result"; {
	case isError && s.from("io", "anyhow", "eyre", "color_eyre"):
		code = strings.Replace(convert, "%s", ioError, 1)
	case isError && s.from("fmt"):
		code = std + "::fmt::Error"
	case s.name == "ParseIntError":
		code = `"gutcheck-wrong".parse::<u8>().unwrap_err()`
	case s.name == "ParseFloatError":
		code = `"gutcheck-wrong".parse::<f32>().unwrap_err()`
	}
	return value{code: code, words: sentinel}
}

var standardPath = regexp.MustCompile(regexp.QuoteMeta(std) + `::\w+::(Ordering::)?`)
