git tenon hook post-commit || true
