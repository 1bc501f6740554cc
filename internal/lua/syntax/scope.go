package syntax

import "fmt"

// MaxLocals limits the locals in scope in one function, as in Lua 5.4.
const MaxLocals = 200

// functionScope is what the parser knows of a function that it is inside.
type functionScope struct {
	outer  *functionScope
	node   *FunctionExpr
	locals []*Variable
	blocks []blockScope
	labels map[string]*LabelStmt // the visible ones
	loops  int
}

// blockScope is what the parser knows of a block that it is inside.
type blockScope struct {
	level   int // locals in scope where it starts
	labels  []string
	pending map[string][]pendingGoto // jumps to labels that have not come yet
}

type pendingGoto struct {
	stmt  *GotoStmt
	level int // locals of this block and its outer ones that are in scope at the jump
}

func (p *parser) openFunction(node *FunctionExpr) {
	p.function = &functionScope{outer: p.function, node: node}
	p.openBlock()
}

// closeFunction leaves a function, and fails at the first goto that has found no label.
func (p *parser) closeFunction() {
	var first *GotoStmt
	for _, jumps := range p.function.innermost().pending {
		for _, jump := range jumps {
			if first == nil || jump.stmt.before(first.Pos) {
				first = jump.stmt
			}
		}
	}
	if first != nil {
		p.fail(first.Pos, "no visible label '%s' for <goto> at line %d", first.Name, first.Line)
	}
	p.function = p.function.outer
}

func (p Pos) before(other Pos) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Column < other.Column
}

func (f *functionScope) innermost() *blockScope { return &f.blocks[len(f.blocks)-1] }

func (p *parser) openBlock() {
	p.function.blocks = append(p.function.blocks, blockScope{level: len(p.function.locals)})
}

// closeBlock leaves a block. Its gotos that have found no label go on waiting in the enclosing block.
func (p *parser) closeBlock() {
	f := p.function
	closed := *f.innermost()
	f.blocks = f.blocks[:len(f.blocks)-1]
	f.locals = f.locals[:closed.level]
	for _, name := range closed.labels {
		delete(f.labels, name)
	}
	for _, jumps := range closed.pending {
		for _, jump := range jumps {
			f.innermost().await(jump.stmt, closed.level)
		}
	}
}

// await records a goto whose label has not been read yet.
func (b *blockScope) await(stmt *GotoStmt, level int) {
	if b.pending == nil {
		b.pending = map[string][]pendingGoto{}
	}
	b.pending[stmt.Name] = append(b.pending[stmt.Name], pendingGoto{stmt, level})
}

func (p *parser) declare(variables ...*Variable) {
	f := p.function
	for _, variable := range variables {
		variable.Owner = f.node
		variable.Slot = len(f.locals)
		f.locals = append(f.locals, variable)
	}
	if len(f.locals) > MaxLocals {
		p.failNear("too many local variables (limit is %d) in %s", MaxLocals, f.describe())
	}
}

func (f *functionScope) describe() string {
	if f.node.Line == 0 {
		return "main function"
	}
	return fmt.Sprintf("function at line %d", f.node.Line)
}

// resolve returns the local that a name stands for, or else a global.
func (p *parser) resolve(name Token) Expr {
	if local := p.findLocal(name.Source, name.Pos); local != nil {
		return local
	}
	return &GlobalExpr{name.Pos, name.Source, p.findLocal(envName, name.Pos)}
}

func (p *parser) findLocal(name string, at Pos) *LocalExpr {
	for f := p.function; f != nil; f = f.outer {
		for i := len(f.locals) - 1; i >= 0; i-- {
			if variable := f.locals[i]; variable.Name == name {
				variable.Captured = variable.Captured || f != p.function
				return &LocalExpr{at, variable}
			}
		}
	}
	return nil
}

// jump resolves a goto whose label is already visible, and leaves any other goto waiting.
func (p *parser) jump(stmt *GotoStmt) Stmt {
	f := p.function
	stmt.Target = f.labels[stmt.Name]
	if stmt.Target == nil {
		f.innermost().await(stmt, len(f.locals))
	}
	return stmt
}

// labels reads a run of labels and semicolons. When nothing else follows in
// the block, its locals are already out of scope at those labels.
func (p *parser) labels() (run Block) {
	for p.token.Kind == DoubleColon || p.token.Kind == Semicolon {
		if opener := p.advance(); opener.Kind == DoubleColon {
			run = append(run, &LabelStmt{Pos: opener.Pos, Name: p.expect(Identifier).Source})
			p.expect(DoubleColon)
		}
	}
	level := len(p.function.locals)
	if p.atBlockEnd() && p.token.Kind != Until {
		level = p.function.innermost().level
	}
	for _, label := range run {
		p.place(label.(*LabelStmt), level)
	}
	return run
}

// place makes a label visible, and resolves the gotos that were waiting for it.
func (p *parser) place(label *LabelStmt, level int) {
	f := p.function
	block := p.function.innermost()
	if earlier := f.labels[label.Name]; earlier != nil {
		p.fail(label.Pos, "label '%s' already defined on line %d", label.Name, earlier.Line)
	}
	if f.labels == nil {
		f.labels = map[string]*LabelStmt{}
	}
	label.Level = level
	f.labels[label.Name] = label
	block.labels = append(block.labels, label.Name)
	for _, jump := range block.pending[label.Name] {
		if jump.level < level {
			p.fail(label.Pos, "<goto %s> at line %d jumps into the scope of local '%s'",
				label.Name, jump.stmt.Line, f.locals[jump.level].Name)
		}
		jump.stmt.Target = label
	}
	delete(block.pending, label.Name)
}
