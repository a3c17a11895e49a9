package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
)

// Room is a stored room.
type Room struct {
	Code string
	// Record is nil for a room that is to be deleted.
	Record *hub.Record
	// Epoch rises each time that a node takes the room over. It is 0 for one that may not be stored yet.
	Epoch int64
	// Owner stands for the network whose quotas it counts against. Format 1 has none.
	Owner string
	// Occupied is when anyone was last online there.
	Occupied time.Time
	// Aliases, unless it is nil, replaces the further codes that lead to it.
	Aliases []string
}

const roomColumns = "code, record, epoch, owner, occupied"

// withCopy is what scanRoom reads.
const withCopy = roomColumns + ", (SELECT copy FROM copies WHERE room = rooms.code)"

func scanRoom(r row) (Room, error) {
	room := Room{Record: &hub.Record{}}
	var record, kept []byte
	var occupied int64
	if err := r.Scan(&room.Code, &record, &room.Epoch, &room.Owner, &occupied, &kept); err != nil {
		return room, err
	}
	if room.Occupied = time.Unix(occupied, 0); json.Unmarshal(record, room.Record) != nil {
		return room, errors.New("a stored room is damaged: restore a backup")
	}
	if kept != nil && json.Unmarshal(kept, &room.Record.Copy) != nil {
		return room, errors.New("the stored copy of a room is damaged: restore a backup")
	}
	return room, nil
}

// Rooms returns every room.
func (s *Store) Rooms() ([]Room, error) {
	return list(s.reading(), scanRoom, "SELECT "+withCopy+" FROM rooms ORDER BY code")
}

// SaveRooms writes and deletes a node's rooms, in one transaction. It leaves out any that another
// node has taken over, and returns their codes. A server that is alone is the node "".
func (s *Store) SaveRooms(node string, rooms []Room) (lost []string, err error) {
	err = s.transact(func(tx handle) error {
		for _, room := range rooms {
			switch err := saveRoom(tx, node, room); {
			case err == nil, errors.Is(err, ErrNotFound) && room.Record == nil && room.Epoch == 0:
			case errors.Is(err, ErrNotFound):
				lost = append(lost, room.Code)
			default:
				return err
			}
		}
		return nil
	})
	return lost, err
}

func saveRoom(tx handle, node string, room Room) error {
	const fence = " WHERE rooms.code = $1 AND rooms.node = $2 AND rooms.epoch = $3"
	args := []any{room.Code, node, max(room.Epoch, 1)}
	if room.Record == nil {
		return tx.change("DELETE FROM rooms"+fence, args...)
	}
	record, err := json.Marshal(room.Record)
	if err != nil {
		return fmt.Errorf("encoding a room: %w", err)
	}
	const set = " SET record = $4, owner = $5, occupied = $6"
	statement := "UPDATE rooms" + set
	if room.Epoch == 0 { // Any other may have been deleted by its next owner, and must stay so.
		statement = "INSERT INTO rooms (code, node, epoch, record, owner, occupied) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (code) DO UPDATE" + set
	}
	if err := tx.change(statement+fence, append(args, string(record), room.Owner, room.Occupied.Unix())...); err != nil {
		return err
	}
	return cmp.Or(saveCopy(tx, room), saveAliases(tx, room))
}

func saveCopy(tx handle, room Room) error {
	if room.Record.Copy == nil {
		return nil
	}
	data, _ := json.Marshal(room.Record.Copy) // It is plain data.
	return tx.exec("INSERT INTO copies VALUES ($1, $2) ON CONFLICT (room) DO UPDATE SET copy = excluded.copy", room.Code, data)
}

func saveAliases(tx handle, room Room) error {
	if room.Aliases == nil {
		return nil
	}
	err := tx.exec("DELETE FROM aliases WHERE room = $1", room.Code)
	for _, alias := range room.Aliases {
		err = cmp.Or(err, tx.exec("INSERT INTO aliases VALUES ($1, $2) ON CONFLICT DO NOTHING", alias, room.Code))
	}
	return err
}

// RoomOf returns the own code of the room that a code leads to.
func (s *Store) RoomOf(code string) (string, error) {
	return single[string](s.reading().row("SELECT code FROM rooms WHERE code = $1 UNION ALL SELECT room FROM aliases WHERE alias = $1", code))
}

// Whereabouts says which node has a room.
type Whereabouts struct {
	Epoch int64
	// Node has no URL if it has handed its rooms over.
	Node
}

// FindRoom returns a room's whereabouts.
func (s *Store) FindRoom(code string) (w Whereabouts, err error) {
	err = s.reading().row(`SELECT epoch, node, COALESCE(url, ''), COALESCE(expires_ms > {now}, FALSE)
		FROM rooms LEFT JOIN nodes ON nodes.id = node WHERE code = $1`, code).Scan(&w.Epoch, &w.ID, &w.URL, &w.Live)
	return w, err
}

// TakeRoom gives a room to a node with a lease, if it is still in an epoch, and its owner is that
// node or has no lease. Otherwise it fails with ErrNotFound.
func (s *Store) TakeRoom(node, code string, epoch int64) (Room, error) {
	return scanRoom(s.writing().row(`UPDATE rooms SET node = $1, epoch = epoch + 1 WHERE code = $2 AND epoch = $3
		AND EXISTS (SELECT 1 FROM nodes WHERE id = $1 AND expires_ms > {now})
		AND (node = $1 OR NOT EXISTS (SELECT 1 FROM nodes WHERE id = rooms.node AND expires_ms > {now}))
		RETURNING `+withCopy, node, code, epoch))
}

// Epochs returns those of a node's rooms, by code.
func (s *Store) Epochs(node string) (map[string]int64, error) {
	epochs := map[string]int64{}
	return epochs, s.reading().each(func(r row) error {
		var code string
		var epoch int64
		err := r.Scan(&code, &epoch)
		epochs[code] = epoch
		return err
	}, "SELECT code, epoch FROM rooms WHERE node = $1", node)
}

// ReserveRoom stores a new room of a node's, unless there is one with its code.
func (s *Store) ReserveRoom(node, code string, record hub.Record) error {
	return s.writing().exec("INSERT INTO rooms (code, node, record, occupied) VALUES ($1, $2, $3, {now} / 1000) ON CONFLICT DO NOTHING", code, node, encode(record))
}
