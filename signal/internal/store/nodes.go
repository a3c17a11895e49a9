package store

import "time"

// Node is one of several servers on a database.
type Node struct {
	ID, URL string
	// Live is set while its lease lasts.
	Live bool
}

// Renew has a node's lease last for so long from now, and returns the nodes that have one.
func (s *Store) Renew(node Node, lease time.Duration) ([]Node, error) {
	h := s.using(s.aside)
	err := h.exec(`INSERT INTO nodes VALUES ($1, $2, {now} + $3)
		ON CONFLICT (id) DO UPDATE SET expires_ms = excluded.expires_ms WHERE nodes.url <> ''`, node.ID, node.URL, lease.Milliseconds())
	if err != nil {
		return nil, err
	}
	return liveNodes(h)
}

func liveNodes(h handle) ([]Node, error) {
	return list(h, func(r row) (n Node, err error) {
		n.Live = true
		err = r.Scan(&n.ID, &n.URL)
		return n, err
	}, "SELECT id, url FROM nodes WHERE expires_ms > {now} ORDER BY id")
}

// LapsedNodes returns the addresses at which a node has let its lease run out, and no other has started.
func (s *Store) LapsedNodes() ([]string, error) {
	return list(s.reading(), single[string], "SELECT url FROM nodes WHERE url <> '' GROUP BY url HAVING max(expires_ms) <= {now}")
}

// Release ends a node's lease for good, so that others can take its rooms at once.
func (s *Store) Release(node string) error {
	return s.using(s.aside).exec("UPDATE nodes SET url = '', expires_ms = {now} - 1 WHERE id = $1", node)
}

// ForgetNodes deletes those that have had no lease for so long, and the rooms that nobody has
// come back to since.
func (s *Store) ForgetNodes(after time.Duration) error {
	return s.transact(func(tx handle) error {
		ids, err := list(tx, single[string], "DELETE FROM nodes WHERE expires_ms < {now} - $1 RETURNING id", after.Milliseconds())
		for _, id := range ids {
			if err == nil {
				err = tx.exec("DELETE FROM rooms WHERE node = $1", id)
			}
		}
		return err
	})
}
