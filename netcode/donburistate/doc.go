// Package donburistate lets a game's state hold a World of the module github.com/yohamta/donburi.
//
//	var game = donburistate.Adapt(netcode.Game[State, Input]{
//		ID: "orchard/1", Start: start, Step: step,
//		Constants: []any{Hit, onHit}, // each event type, and each subscriber
//	})
//
// Components, tags, queries, events, transforms and an ecs.ECS then work as they do offline. Entities
// have the same IDs on every peer, and queries visit them in the same order. A component may hold
// all that a state may, and an *Entry too.
//
// A world's Id differs between peers and from frame to frame, so the rules must not read it.
package donburistate

// These let `hindsight vet` pass what Adapt has made safe.
//
//hindsight:allow global in github.com/yohamta/donburi.NewWorld: it numbers worlds, and each copy gets a number of its own
//hindsight:allow global in github.com/yohamta/donburi.Query.evaluateQuery: the cache is by that number
//hindsight:allow global in github.com/yohamta/donburi.OrderedQuery.IterOrdered: it only sorts in its own memory
//hindsight:allow global in github.com/yohamta/donburi/ecs.getLayer: Adapt has made the layers
//hindsight:allow io in github.com/yohamta/donburi/features/events: it prints only if events.Debug is set
//hindsight:allow clock in github.com/yohamta/donburi/ecs: only DeltaTime gives it away
