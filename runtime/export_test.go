package runtime

// RemoveItem lets the tests compare removeItem with a model.
func (t *Table) RemoveItem(index int) { t.removeItem(index) }
