package langs

import (
	"gutcheck/langs/internal/jvm"
	"gutcheck/langs/internal/jvm/java"
	"gutcheck/langs/internal/jvm/kotlin"
)

func init() {
	table = append(table, jvm.Language{Dialect: java.Dialect{}}, jvm.Language{Dialect: kotlin.Dialect{}})
}
