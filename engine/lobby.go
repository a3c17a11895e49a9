package engine

import (
	"image/color"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/art"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
)

const (
	suddenDeathSetting = iota
	gravitySetting
	skillSetting
)

// What the options of the settings stand for.
var (
	durations = [...]int32{10 * rules.Second, 60 * rules.Second, 120 * rules.Second, 180 * rules.Second}
	gravities = [...]fixed.Num{fixed.One / 20, fixed.One / 10, fixed.One / 6}
)

func settings() []netcode.Setting {
	return []netcode.Setting{
		suddenDeathSetting: {Label: "Sudden death", Options: []string{"After 10 seconds", "After 1 minute", "After 2 minutes", "After 3 minutes"}, Default: 2},
		gravitySetting:     {Label: "Gravity", Options: []string{"Light", "Normal", "Heavy"}, Default: 1},
		skillSetting:       {Label: "Computer skill", Options: []string{"Cadet", "Veteran", "Ace"}},
	}
}

func fleet() netcode.Choice {
	return netcode.Choice{
		Label:       "Fleet",
		Description: "Ships enter in this order. Points left over thicken their hulls.",
		Options: []netcode.Option{
			rules.Swift:   ship(rules.Swift, "Swift", "Quick and frail, with a rapid gun. Special: blink forward, through anything.", 2),
			rules.Lancer:  ship(rules.Lancer, "Lancer", "Snipes with a railgun. Special: hold to anchor in place and reload faster.", 3),
			rules.Sapper:  ship(rules.Sapper, "Sapper", "Brawls with a scatter gun. Special: drop a mine that creeps toward rivals.", 4),
			rules.Harrier: ship(rules.Harrier, "Harrier", "Hunts with homing missiles. Special: a shock wave that clears shots and throws ships.", 3),
			rules.Bastion: ship(rules.Bastion, "Bastion", "Slow and tough, with a heavy cannon. Special: hold for a shield.", 5),
		},
		Max:     rules.MaxFleet,
		Budget:  rules.Budget,
		Default: []int{int(rules.Harrier), int(rules.Sapper), int(rules.Bastion)},
	}
}

// ship describes a class. Its ratings come from its figures, but for firepower,
// which depends as much on how easily the weapon hits.
func ship(class rules.Class, name, description string, firepower int) netcode.Option {
	spec := class.Spec()
	reach := spec.Shot.Spec().Speed.Floor() * int(spec.Shot.Spec().Life)
	rate := func(value, perPoint int) int { return min(max((value+perPoint/2)/perPoint, 1), 5) }
	return netcode.Option{
		Label:       name,
		Description: description,
		Picture:     art.Ship(class, color.NRGBA{0x56, 0xb4, 0xe9, 0xff}).SVG(),
		Cost:        spec.Cost,
		Stats: []netcode.Stat{
			{Label: "Hull", Rating: rate(int(spec.Hull), 36)},
			{Label: "Speed", Rating: rate(int(spec.TopSpeed-2*fixed.One), fixed.One*3/5)},
			{Label: "Firepower", Rating: firepower},
			{Label: "Range", Rating: rate(reach-150, 115)},
		},
	}
}

func table() *netcode.Table {
	t := &netcode.Table{
		Width: rules.Width, Height: rules.Height,
		Layout:   layout(),
		Reserved: []netcode.Zone{zone("the star", rules.Star(), 2*rules.StarRadius)},
		Deck:     netcode.Deck{X: 70, Y: rules.Height - 70, Count: 6},
	}
	for i, label := range []string{"Asteroid", "Boulder", "Comet", "Gravity well", "Fountain", "Repair kit", "Battery", "Overdrive"} {
		kind := rules.BodyKind(i + 1)
		t.Kinds = append(t.Kinds, netcode.PieceKind{Label: label, Picture: art.Body(kind).SVG(), Radius: kind.Radius().Floor()})
	}
	for i := range rules.Spawns {
		t.Reserved = append(t.Reserved, zone("a spawn point", rules.Spawn(i), 40))
	}
	for _, kind := range []rules.BodyKind{rules.Comet, rules.Fountain, rules.Overdrive, rules.Asteroid, rules.Well} {
		t.Deck.Kinds = append(t.Deck.Kinds, int(kind-1))
	}
	return t
}

func zone(label string, at fixed.Vec, radius int) netcode.Zone {
	return netcode.Zone{Label: label, X: at.X.Floor(), Y: at.Y.Floor(), Radius: radius}
}

// layout looks the same after half a turn about the star, so that neither side
// of a duel is favoured. It leaves the orbit of the spawn points clear.
func layout() []netcode.Piece {
	var pieces []netcode.Piece
	pair := func(kind rules.BodyKind, x, y int) {
		pieces = append(pieces,
			netcode.Piece{Kind: int(kind - 1), X: x, Y: y},
			netcode.Piece{Kind: int(kind - 1), X: rules.Width - x, Y: rules.Height - y})
	}
	pair(rules.Well, 190, 190)
	pair(rules.Asteroid, 240, 560)
	pair(rules.Boulder, 330, 770)
	pair(rules.Boulder, 410, 90)
	pair(rules.Repair, 110, 440)
	pair(rules.Battery, 620, 300)
	return pieces
}
