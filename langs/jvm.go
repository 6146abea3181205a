package langs

import (
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/jvm/java"
)

func init() {
	table = append(table, jvm.Language{Dialect: java.Dialect{}})
}
