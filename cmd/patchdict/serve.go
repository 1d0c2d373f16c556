package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/spf13/cobra"

	systembrowser "github.com/pkg/browser"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/server"
)

func serveCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Open a page on which to drop photos and watch their atoms form",
		Long: `Serve opens a page in your browser. Drop a photo on it to watch its atoms form,
explore them, and rebuild the photo from a few. Several photos are compared.

Only this computer can reach the page, and nothing is written to disk. The address
is the first line of output. Ctrl-C ends the command.`,
		Example: `  patchdict serve
  patchdict serve --port 8080 --open=false`,
		Args: cobra.NoArgs,
	}
	const highestPort = 65535
	port := 0
	intFlag(cmd.Flags(), &port, "port", 0, highestPort, "the port to listen on; 0 picks a free one")
	open := cmd.Flags().Bool("open", true, "open the page in the default browser")
	cmd.RunE = work(t, func(ctx context.Context, _ []string) error {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			return err
		}
		defer listener.Close()
		started := served{Address: fmt.Sprintf("http://%s/", listener.Addr())}
		if err := present(t, started, func(w io.Writer) { fmt.Fprintln(w, started.Address) }); err != nil {
			return err
		}
		if *open {
			go openPage(t, started.Address) // Some browsers return only when they are closed.
		}
		return server.New(parseForPage, methods[1:]).Serve(ctx, listener)
	})
	return cmd
}

// served is the result of the command serve.
type served struct {
	Address string `json:"address"`
}

func openPage(t *terminal, address string) {
	systembrowser.Stdout = os.Stderr // Stdout holds the address alone.
	if err := systembrowser.OpenURL(address); err != nil {
		t.warn(fmt.Sprintf("no browser could be opened (%v); open the address yourself", err))
	}
}

// parseForPage is a [server.Parser]. It reads the flags of learn, so that the page has their
// rules and their messages.
func parseForPage(flags []string) (patchdict.Options, server.CommandLine, error) {
	holder := new(cobra.Command)
	holder.Flags().SortFlags = false
	given := addOptionFlags(holder, methods...)
	if err := holder.ParseFlags(flags); err != nil {
		return patchdict.Options{}, nil, err
	}
	options, err := given.options()
	return options, func(name string, inputs ...string) string { return commandLine(name, inputs, holder.Flags()) }, err
}
