package main

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/demo"
	"github.com/hindsight-netplay/hindsight/cmd/hindsight/internal/gamebuild"
	"github.com/hindsight-netplay/hindsight/web"
)

// publishGame gives a site its game: the package pkg if there is one, or else
// the demo. It returns at once. Compiling goes on until the context ends, while
// the site's pages say that they are waiting for it.
func publishGame(ctx context.Context, site *web.Site, pkg, source string, referee *latestReferee, log *slog.Logger) error {
	if pkg == "" {
		return publishDemo(ctx, site, source, log)
	}
	game, err := gamebuild.Find(pkg)
	if err != nil {
		return err
	}
	log.Info("compiling the game, and again whenever it changes", "game", game.String())
	go func() {
		var title string
		stopStudying := func() {}
		report := func(build web.Build, err error) {
			build.Title = title
			if publish(site, build, err, log); err != nil {
				referee.set(gamebuild.Program{}, errors.New("the game does not compile"))
				return
			}
			referee.outdate()
			stopStudying = afterReloads(ctx, func(ctx context.Context) {
				if program, err := game.Program(ctx); ctx.Err() == nil {
					referee.set(program, err)
				}
				logFindings(ctx, game, log)
				if own, err := game.Title(ctx); err == nil && own != title {
					title, build.Title = own, own
					site.Publish(build)
				}
			})
		}
		if err := game.Watch(ctx, func() { stopStudying() }, report); err != nil {
			report(web.Build{}, err)
		}
	}()
	return nil
}

// afterReloads does heavy work once the pages have had the CPU to themselves. When stop
// returns, the work has ended.
func afterReloads(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var worker sync.WaitGroup
	worker.Go(func() {
		select {
		case <-time.After(3 * time.Second):
			work(ctx)
		case <-ctx.Done():
		}
	})
	return func() {
		cancel()
		worker.Wait()
	}
}

func logFindings(ctx context.Context, game gamebuild.Game, log *slog.Logger) {
	findings, err := vetGame(ctx, game, false)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		log.Warn("the game could not be vetted", "error", err)
	case len(findings) == 0:
		log.Info("vet finds nothing that breaks determinism")
	default:
		for _, f := range findings {
			log.Warn(f.String())
		}
	}
}

func publishDemo(ctx context.Context, site *web.Site, source string, log *slog.Logger) error {
	const title = "Perihelion"
	if source == "" {
		build, ok := demo.Build()
		if !ok {
			build, ok = gamebuild.CachedDemo()
		}
		if ok {
			build.Title = title
			site.Publish(build)
			return nil
		}
	}
	game, err := gamebuild.FindDemo(ctx, source)
	if err != nil {
		return err
	}
	log.Info("compiling the demo, which can take a few minutes the first time", "source", game.String())
	go func() {
		build, err := withProgress(ctx, game, log)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			if err := gamebuild.CacheDemo(build); err != nil {
				log.Warn("the demo will be compiled again next time", "error", err)
			}
		}
		build.Title = title
		publish(site, build, err, log)
	}()
	return nil
}

func withProgress(ctx context.Context, game gamebuild.Game, log *slog.Logger) (web.Build, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		began, ticks := time.Now(), time.Tick(10*time.Second)
		for {
			select {
			case <-ticks:
				log.Info("still compiling", "elapsed", time.Since(began).Round(time.Second))
			case <-ctx.Done():
				return
			}
		}
	}()
	return game.WASM(ctx)
}

func publish(site *web.Site, build web.Build, err error, log *slog.Logger) {
	if err != nil {
		log.Error("the game can't be played", "error", err)
		site.Fail(err.Error())
		return
	}
	site.Publish(build)
	log.Info("the game is ready")
}
