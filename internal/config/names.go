package config

import "golang.org/x/text/unicode/norm"

// DecodeNames decodes a list of distinct names, none of which is an integer.
func (n Node) DecodeNames() ([]string, error) {
	seen := map[string]bool{}
	return DecodeList(n, "names", func(item Node) (string, error) {
		name, err := item.DecodeText()
		switch {
		case err != nil:
			return "", err
		case IsInteger(name):
			return "", item.Errorf("the name %s is an integer, which would be parsed as a position", item.Value)
		case seen[norm.NFC.String(name)]:
			return "", item.Errorf("the name %s is repeated", item.Value)
		}
		seen[norm.NFC.String(name)] = true
		return name, nil
	})
}

// FilterValidNames returns labels, or nil if one is empty, an integer or a duplicate.
func FilterValidNames(labels []string) []string {
	seen := make(map[string]bool, len(labels))
	for _, label := range labels {
		if label == "" || IsInteger(label) || seen[norm.NFC.String(label)] {
			return nil
		}
		seen[norm.NFC.String(label)] = true
	}
	return labels
}
