package main

import (
	"fmt"
	"os/exec"
)

// gittufHistory protects main with one SSH key, and records 100 signed updates of it.
const gittufHistory = `
git init -q
git config gpg.format ssh
git config user.signingKey "$1"
gittuf trust init -k "$1"
gittuf trust add-policy-key -k "$1" --policy-key "$1.pub"
gittuf policy init -k "$1"
gittuf policy add-key -k "$1" --public-key "$1.pub"
gittuf policy add-rule -k "$1" --rule-name main --rule-pattern git:refs/heads/main \
	--authorize "$(ssh-keygen -l -f "$1.pub" | cut -d ' ' -f 2)"
gittuf policy stage --local-only
gittuf policy apply --local-only
for n in $(seq 100); do
	echo "$n" >file
	git add file
	git commit -q -S -m "$n"
	gittuf rsl record main --local-only
done
git repack -q -a -d`

func gittufRows(l *lab, repo string) {
	if _, err := exec.LookPath("gittuf"); err != nil {
		fmt.Println("not measured: gittuf is not on the PATH")
		return
	}
	plain := l.cached("gittuf", func(dir string) { l.sh(dir, gittufHistory, l.key()) })
	cached := l.cached("gittuf-cached", func(dir string) { l.sh(dir, `cp -R "$1/." .; gittuf cache init`, plain) })
	verifyRef := func(dir string) command { return command{dir: dir, args: []string{"gittuf", "verify-ref", "main"}} }
	for _, reader := range l.readers {
		s := l.compare(l.rounds, signed(repo, 100, reader), verifyRef(plain), verifyRef(cached))
		l.ratio("verify: 100 signed entries / gittuf verify-ref", reader, s[0].wall, s[1].wall, 1.0/25)
		l.ratio("the same against gittuf with its cache", reader, s[0].wall, s[2].wall, noTarget)
	}
}
