git tenon hook commit-msg "$1" || true
