commit-msg:
  commands:
    tenon:
      run: git tenon hook commit-msg "{1}" || true

post-commit:
  commands:
    tenon:
      run: git tenon hook post-commit || true

pre-push:
  commands:
    tenon:
      run: git tenon hook pre-push "{1}" "{2}"
      use_stdin: true
