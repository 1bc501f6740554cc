package syntax

// Walk calls visit for a node and, if visit returns true, walks the nodes inside it in source order.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	all := func(nodes ...Node) {
		for _, inner := range nodes {
			Walk(inner, visit)
		}
	}
	switch n := node.(type) {
	case *IndexExpr:
		all(n.Object, n.Key)
	case *CallExpr:
		all(n.Callee)
		all(n.Args...)
	case *ParenExpr:
		all(n.Inner)
	case *UnaryExpr:
		all(n.Operand)
	case *BinaryExpr:
		all(n.Left, n.Right)
	case *TableExpr:
		for _, field := range n.Fields {
			all(field.Key, field.Value)
		}
	case *FunctionExpr:
		all(n.Body...)
	case *LocalStmt:
		all(n.Values...)
	case *AssignStmt:
		all(n.Targets...)
		all(n.Values...)
	case *DoStmt:
		all(n.Body...)
	case *IfStmt:
		for _, clause := range n.Clauses {
			all(clause.Condition)
			all(clause.Body...)
		}
		all(n.Else...)
	case *WhileStmt:
		all(n.Condition)
		all(n.Body...)
	case *RepeatStmt:
		all(n.Body...)
		all(n.Condition)
	case *ForStmt:
		all(n.Values...)
		all(n.Body...)
	case *ReturnStmt:
		all(n.Values...)
	}
}
