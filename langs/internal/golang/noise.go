package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var (
	loggingCall   = regexp.MustCompile(`^(log|log/slog|k8s\.io/klog(/v2)?|.*/(glog|logrus|zap|zerolog/log))\.[^F]|^(fmt\.Errorf|errors\.New)$`)
	loggingMethod = regexp.MustCompile(`(?i)^(\w+\.)*(log|\w*logger)(\(\))?\.\w+|^(debug|trace|log)f?$`)
	// housekeeping matches calls whose removal only hangs, leaks or slows the program.
	housekeeping = regexp.MustCompile(`^(R?(Lock|Unlock)|Done|Grow|Helper|Stop|Sleep|Gosched|KeepAlive|cancel|Exit|Fatal(f|ln)?)$`)
)

// isNoise reports whether a call logs, or only words an error.
func (m *mutator) isNoise(call *ast.CallExpr) bool {
	if name := identName(call.Fun); name == "panic" || name == "print" || name == "println" {
		return true
	}
	if library := m.libraryName(call.Fun); library != "" {
		return loggingCall.MatchString(library) || strings.HasPrefix(library, "fmt.Fprint") && len(call.Args) > 0 && m.libraryName(call.Args[0]) == "os.Stderr"
	}
	return loggingMethod.MatchString(types.ExprString(call.Fun))
}

func (m *mutator) onlyLogs(body *ast.BlockStmt) bool {
	return !slices.ContainsFunc(body.List, func(statement ast.Stmt) bool {
		call := callIn(statement)
		return call == nil || identName(call.Fun) == "panic" || !m.isNoise(call)
	})
}

// clamps reports whether an if statement does nothing when the two sides of its comparison are equal, as in
// "if n < 0 { n = 0 }" or "if n < 0 { n = -n }". Moving such a boundary changes nothing.
func clamps(comparison *ast.BinaryExpr, parent ast.Node) bool {
	branch, ok := parent.(*ast.IfStmt)
	if !ok || len(branch.Body.List) != 1 || branch.Else != nil {
		return false
	}
	set, ok := branch.Body.List[0].(*ast.AssignStmt)
	if !ok || set.Tok != token.ASSIGN || len(set.Lhs) != 1 {
		return false
	}
	left, right := types.ExprString(comparison.X), types.ExprString(comparison.Y)
	target, value := types.ExprString(set.Lhs[0]), types.ExprString(set.Rhs[0])
	return target == right && value == left || target == left && (value == right || right == "0" && value == "-"+left)
}

// countsLoop reports whether a variable is in the condition of a loop around it. Counting the other way only hangs.
func countsLoop(counter ast.Expr, around []ast.Node) bool {
	return slices.ContainsFunc(around, func(node ast.Node) bool {
		loop, ok := node.(*ast.ForStmt)
		return ok && loop.Cond != nil && slices.ContainsFunc(all[ast.Expr](loop.Cond), func(part ast.Expr) bool {
			return types.ExprString(part) == types.ExprString(counter)
		})
	})
}
