package server

// HasAdditions reports whether the program adds anything to the plain readyroom command.
func (p *Program) HasAdditions() bool {
	return len(p.Modules) > 0 || p.NewGame != nil || len(p.Commands) > 0 || p.Prepare != nil
}
