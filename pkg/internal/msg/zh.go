package msg

import "sync"

// zh maps English text to Chinese. It is built on first use.
var zh = sync.OnceValue(func() map[string]string { return map[string]string{} })
