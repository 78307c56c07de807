package app

// reconcileAnchors brings a Change and its anchors back in step.
func (w *workspace) reconcileAnchors(string) error { return nil }
