package syntax

// binding has, for each binary operator, how tightly it holds its left and its right operand.
var binding = [kindCount]struct{ left, right int }{
	Or: {1, 1}, And: {2, 2},
	Less: {3, 3}, Greater: {3, 3}, LessEqual: {3, 3}, GreaterEqual: {3, 3}, NotEqual: {3, 3}, Equal: {3, 3},
	Pipe: {4, 4}, Tilde: {5, 5}, Ampersand: {6, 6}, ShiftLeft: {7, 7}, ShiftRight: {7, 7},
	Concat: {9, 8}, Plus: {10, 10}, Minus: {10, 10},
	Star: {11, 11}, Slash: {11, 11}, DoubleSlash: {11, 11}, Percent: {11, 11},
	Caret: {14, 13},
}

const unaryBinding = 12

func (p *parser) expression() Expr { return p.operators(0) }

func (p *parser) expressions() []Expr {
	list := []Expr{p.expression()}
	for p.accept(Comma) {
		list = append(list, p.expression())
	}
	return list
}

// grow records the height of a new node, whose children are the expression just read and one of height other.
func (p *parser) grow(other int) {
	p.height = max(p.height, other) + 1
	if p.height > MaxChain {
		p.failNear("expression too long (limit is %d operators)", MaxChain)
	}
}

// operators reads an expression whose operators all bind tighter than floor.
func (p *parser) operators(floor int) Expr {
	p.nest()
	p.height = 0
	var left Expr
	switch op := p.token; op.Kind {
	case Not, Minus, Hash, Tilde:
		p.advance()
		left = unary(op, p.operators(unaryBinding))
	default:
		left = p.simple()
	}
	for binding[p.token.Kind].left > floor {
		op := p.advance()
		leftHeight := p.height
		right := p.operators(binding[op.Kind].right)
		left = &BinaryExpr{Pos: op.Pos, Op: op.Kind, Left: left, Right: right}
		p.grow(leftHeight)
	}
	p.nesting--
	return left
}

// unary returns the node for a unary operator. It folds a minus sign into a numeral.
func unary(op Token, operand Expr) Expr {
	if n, ok := operand.(*NumberExpr); ok && op.Kind == Minus {
		n.Value.Int, n.Value.Float = -n.Value.Int, -n.Value.Float
		return n
	}
	return &UnaryExpr{op.Pos, op.Kind, operand}
}

// simple reads a literal, a constructor, a function or a suffixed expression.
func (p *parser) simple() Expr {
	switch token := p.token; token.Kind {
	case Numeral:
		return &NumberExpr{p.advance().Pos, token.Number}
	case Quoted:
		return &StringExpr{p.advance().Pos, token.Text}
	case Nil, True, False, Ellipsis:
		if token.Kind == Ellipsis && !p.function.node.Variadic {
			p.failNear("cannot use '...' outside a vararg function")
		}
		return &KeywordExpr{p.advance().Pos, token.Kind}
	case LeftBrace:
		return p.table()
	case Function:
		return p.functionBody(p.advance(), false)
	}
	return p.suffixed()
}

// primary reads a name or an expression in parentheses.
func (p *parser) primary() Expr {
	if p.token.Kind == Identifier {
		return p.resolve(p.advance())
	}
	opener := p.token
	if !p.accept(LeftParen) {
		p.failNear("unexpected symbol")
	}
	inner := p.expression()
	p.expectClosing(RightParen, opener)
	return &ParenExpr{opener.Pos, inner}
}

// suffixed reads a primary expression with its fields, indexes and calls.
func (p *parser) suffixed() Expr {
	start := p.token.Pos
	p.height = 0
	e := p.primary()
	for {
		height := p.height
		switch p.token.Kind {
		case Dot:
			p.advance()
			e = p.field(e)
		case LeftBracket:
			p.advance()
			key := p.expression()
			e = &IndexExpr{p.expect(RightBracket).Pos, e, key}
		case Colon:
			p.advance()
			e = p.call(start, e, p.expect(Identifier).Source)
		case LeftParen, LeftBrace, Quoted:
			e = p.call(start, e, "")
		default:
			return e
		}
		p.grow(height)
	}
}

func (p *parser) call(start Pos, callee Expr, method string) Expr {
	e := &CallExpr{Pos: start, Callee: callee, Method: method, Open: p.token.Pos}
	e.Args = p.arguments()
	return e
}

func (p *parser) field(object Expr) Expr {
	name := p.expect(Identifier)
	return &IndexExpr{name.Pos, object, &StringExpr{name.Pos, name.Source}}
}

func (p *parser) arguments() (args []Expr) {
	opener := p.token
	if opener.Kind == Quoted || opener.Kind == LeftBrace {
		return []Expr{p.simple()}
	}
	if !p.accept(LeftParen) {
		p.failNear("function arguments expected")
	}
	if p.token.Kind != RightParen {
		args = p.expressions()
	}
	p.expectClosing(RightParen, opener)
	return args
}

func (p *parser) table() Expr {
	opener := p.advance()
	table := &TableExpr{Pos: opener.Pos}
	for p.token.Kind != RightBrace {
		var key Expr
		switch {
		case p.token.Kind == Identifier && p.lookahead() == Assign:
			name := p.advance()
			key = &StringExpr{name.Pos, name.Source}
			p.advance()
		case p.accept(LeftBracket):
			key = p.expression()
			p.expect(RightBracket)
			p.expect(Assign)
		case p.token.Kind == Dot:
			p.fail(p.token.Pos, "'{ .a }' is FiveM syntax, not Lua 5.4; write '{ a = true }'")
		}
		table.Fields = append(table.Fields, Field{key, p.expression()})
		if !p.accept(Comma) && !p.accept(Semicolon) {
			break
		}
	}
	p.expectClosing(RightBrace, opener)
	return table
}

func (p *parser) functionBody(keyword Token, method bool) Expr {
	fn := &FunctionExpr{Pos: keyword.Pos}
	if method {
		fn.Params = []*Variable{{Name: "self"}}
	}
	p.expect(LeftParen)
	for more := p.token.Kind != RightParen; more; more = !fn.Variadic && p.accept(Comma) {
		fn.Variadic = p.accept(Ellipsis)
		if !fn.Variadic {
			fn.Params = append(fn.Params, p.newVariable())
		}
	}
	p.expect(RightParen)
	p.openFunction(fn)
	p.declare(fn.Params...)
	fn.Body = p.statements()
	fn.End = p.expectClosing(End, keyword).Pos
	p.closeFunction()
	return fn
}
