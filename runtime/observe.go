package runtime

// Observe makes each call of the Go function at a path call observe first, for tools that record what scripts
// do. Scripts see no difference. A path that holds anything else is left as it is.
func (l *Library) Observe(path string, observe func(*Thread)) {
	original, isFunction := l.Get(path).Function()
	if !isFunction || original.native == nil {
		return
	}
	observed := *original
	observed.native = func(t *Thread) int {
		observe(t)
		return original.native(t)
	}
	l.Set(path, observed.Value())
}
