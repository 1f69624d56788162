package scenario

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"

	"github.com/approachsim/approachsim/internal/catalog"
)

// A command may hold a secret, and any digest that shards can compare lets a reader
// test guesses of it. The iterations (OWASP's figure for PBKDF2-HMAC-SHA256) make a
// guess slow, the salt makes it useless for other scenarios, and the short length
// leaves many commands for each digest. Changing any of them stops shards of two
// versions from joining.
const (
	digestIterations = 600_000
	digestBytes      = 4
)

// DigestCommands returns a digest of each NAME=CMD of Options.Commands, by NAME.
// Two different commands get the same digest with probability 2⁻³².
func (s *Scenario) DigestCommands(commands []string) (map[string]string, error) {
	programs, err := catalog.ParseCommands(commands)
	if err != nil || len(programs) == 0 {
		return nil, err
	}
	digests, filled := map[string]string{}, s.EncodeFilled()
	for name, program := range programs {
		salt := append([]byte(name+"="), filled...)
		digest, err := pbkdf2.Key(sha256.New, program.Command, salt, digestIterations, digestBytes)
		if err != nil {
			return nil, err
		}
		digests[name] = hex.EncodeToString(digest)
	}
	return digests, nil
}
