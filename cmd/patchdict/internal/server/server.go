// Package server is the local page of "patchdict serve". It learns from uploaded
// photos with the code of the commands, and shows their own reports.
//
// Uploads and results stay in memory: the package opens no file. Its routes serve
// its own page, and are no interface for other programs.
package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/learn"
)

// The limits, which docs/limits.md repeats.
const (
	megabyte = 1_000_000
	// maxUpload is the number of bytes in all photos of a run.
	maxUpload = 250 * megabyte
	// maxPhotos is the number of photos in a run: as many as get the whole comparison.
	maxPhotos = 50
	// maxJobs is the number of runs and rebuildings at once.
	maxJobs = 2
	// maxWait is how long a further job waits, since one that was stopped takes a moment to end.
	maxWait = 5 * time.Second
	// maxTabs is the number of a browser's tabs whose results are kept.
	maxTabs = 8
)

// Parser returns the options that the flags of learn describe.
type Parser func(flags []string) (patchdict.Options, CommandLine, error)

// CommandLine returns the named command on some inputs, with the flags that were parsed.
type CommandLine func(command string, inputs ...string) string

// Server answers the requests of the page.
type Server struct {
	parse Parser
	// methods holds those that the page offers beside the default.
	methods []learn.Method
	routes  *http.ServeMux
	// jobs holds an element for each job that is running.
	jobs  chan struct{}
	shelf shelf
	// maxUpload and maxWait are the constants of those names, except in tests.
	maxUpload int64
	maxWait   time.Duration
}

// New returns a server that has no results yet.
func New(parse Parser, methods []learn.Method) *Server {
	s := &Server{
		parse:     parse,
		methods:   methods,
		routes:    http.NewServeMux(),
		jobs:      make(chan struct{}, maxJobs),
		maxUpload: maxUpload,
		maxWait:   maxWait,
	}
	s.routes.HandleFunc("GET /{$}", s.servePage)
	s.routes.HandleFunc("GET /runs/{id}", s.servePage)
	s.routes.Handle("GET /assets/{name}", http.FileServerFS(assets))
	s.routes.HandleFunc("POST /runs", s.asJob(s.run))
	s.routes.HandleFunc("GET /runs/{id}/result", s.shelf.handler(serveResult))
	s.routes.HandleFunc("POST /runs/{id}/shown", s.shelf.handler(s.shelf.noteShown))
	s.routes.HandleFunc("GET /runs/{id}/files/{name}", s.shelf.handler(serveFile))
	s.routes.HandleFunc("GET /runs/{id}/zip", s.shelf.handler(serveZip))
	s.routes.HandleFunc("GET /runs/{id}/rebuilt", s.asJob(s.shelf.handler(serveRebuilt)))
	s.routes.HandleFunc("GET /runs/{id}/photo", s.shelf.handler(servePhoto))
	s.routes.HandleFunc("GET /runs/{id}/block", s.shelf.handler(serveBlock))
	return s
}

// Serve answers the requests that reach listener until ctx is done.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	stop := context.AfterFunc(ctx, func() { web.Close() })
	defer stop()
	return web.Serve(listener)
}

// ServeHTTP refuses what another site could have made a browser send, and routes the rest.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A site can point its own name at this computer, but then that name is the Host.
	host := (&url.URL{Host: r.Host}).Hostname()
	if host != "127.0.0.1" && host != "localhost" {
		http.Error(w, "patchdict answers only as 127.0.0.1 or localhost", http.StatusForbidden)
		return
	}
	origin := r.Header.Get("Origin")
	if origin != "" && origin != "http://"+r.Host {
		http.Error(w, "patchdict answers only its own page", http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Security-Policy", "frame-ancestors 'self'")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	s.routes.ServeHTTP(w, r)
}

// asJob lets handle run only while it is one of at most maxJobs.
func (s *Server) asJob(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case s.jobs <- struct{}{}:
			defer func() { <-s.jobs }()
			handle(w, r)
		case <-time.After(s.maxWait):
			message := fmt.Sprintf("patchdict is busy with %d other jobs, which may be still ending; try again later",
				maxJobs)
			http.Error(w, message, http.StatusTooManyRequests)
		case <-r.Context().Done():
		}
	}
}
