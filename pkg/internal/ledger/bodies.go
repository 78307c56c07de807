package ledger

import "time"

// Body is what an entry says. Its type gives the entry's kind.
type Body interface{ kind() Kind }

// Kind names a kind of entry.
type Kind string

// The kinds of entry.
const (
	KindStart      Kind = "start"
	KindTransition Kind = "transition"
	KindPlan       Kind = "plan"
	KindRun        Kind = "run"
	KindReview     Kind = "review"
	KindActivity   Kind = "activity"
	KindRepair     Kind = "repair"
)

func (*Activity) kind() Kind { return KindActivity }

// Activity sums up the warrant's decisions since the previous such entry. It
// holds no arguments, which may be secret.
type Activity struct {
	Warrant       string         `json:"warrant"`  // the warrant's digest
	LogHead       string         `json:"log_head"` // the digest of the audit log's last line
	LogSize       int64          `json:"log_size"` // the log's length in bytes at that line
	Conversations []Conversation `json:"conversations"`
}

// Conversation is one agent conversation's decisions.
type Conversation struct {
	ID    string      `json:"id"`
	Host  string      `json:"host,omitempty"`
	Model string      `json:"model,omitempty"`
	First time.Time   `json:"first"`
	Last  time.Time   `json:"last"`
	Tools []ToolCount `json:"tools"`
}

// ToolCount counts the decisions on one tool.
type ToolCount struct {
	Tool  string `json:"tool"`
	Allow int    `json:"allow"`
	Deny  int    `json:"deny"`
}
