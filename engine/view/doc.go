// Package view draws Perihelion and makes its sounds. All of both is made in
// code, and none of it can touch the simulation.
package view
