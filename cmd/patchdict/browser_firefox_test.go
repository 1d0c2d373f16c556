package main

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/patchdict/patchdict/internal/testimage"
	"github.com/patchdict/patchdict/samples"
)

// firefox is a tab of a headless Firefox, which speaks WebDriver BiDi.
type firefox struct {
	t      *testing.T
	ctx    context.Context
	socket *websocket.Conn
	// tab is the id of the browsing context.
	tab string
}

// startFirefox returns a browser that ends with the test, and fails it at any error of a script.
func startFirefox(t *testing.T) firefox {
	path, err := exec.LookPath("firefox-esr")
	if err != nil && os.Getenv("PATCHDICT_NEED_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("the pages are not tested in Firefox: there is no firefox-esr on PATH")
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stopClock)
	home := t.TempDir()
	cmd := exec.CommandContext(ctx, path, "--headless", "--offline", "--profile", home, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+home)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cmd.Process.Kill()
		io.Copy(io.Discard, stderr) // This ends when the last of its processes has left the profile.
		cmd.Wait()
	})
	address := ""
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go io.Copy(io.Discard, stderr)
	socket, _, err := websocket.Dial(ctx, address+"/session", nil)
	if err != nil {
		t.Fatal(err)
	}
	f := firefox{t: t, ctx: ctx, socket: socket}
	f.call("session.new", `{"capabilities": {}}`)
	f.call("session.subscribe", `{"events": ["log.entryAdded"]}`)
	f.tab = f.call("browsingContext.create", `{"type": "tab"}`).Context
	return f
}

// bidiResult has the fields that the tests read of any command's result.
type bidiResult struct {
	Context          string
	ExceptionDetails struct{ Text string }
}

// call sends a command, whose parameters are JSON, and waits for its result.
func (f firefox) call(method, parameters string) bidiResult {
	f.t.Helper()
	err := wsjson.Write(f.ctx, f.socket, json.RawMessage(
		fmt.Sprintf(`{"id": 1, "method": %q, "params": %s}`, method, parameters)))
	for err == nil {
		var reply struct {
			Type, Message string
			Result        bidiResult
			Params        struct{ Text string }
		}
		err = wsjson.Read(f.ctx, f.socket, &reply)
		switch reply.Type {
		case "success":
			return reply.Result
		case "event":
			f.t.Errorf("the console says: %s", reply.Params.Text)
		case "error":
			f.t.Fatalf("%s: %s", method, reply.Message)
		}
	}
	f.t.Fatalf("%s: %v", method, err)
	return bidiResult{}
}

func (f firefox) open(address string) {
	f.t.Helper()
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tab, address))
}

// until waits for an expression to become true.
func (f firefox) until(expression string) {
	f.t.Helper()
	script, _ := json.Marshal(`(async () => {
		for (const end = Date.now() + 60000; !(` + expression + `); await new Promise((go) => setTimeout(go, 20))) {
			if (Date.now() > end) throw new Error("the page says " + document.body.innerText);
		}
	})()`)
	result := f.call("script.evaluate",
		fmt.Sprintf(`{"expression": %s, "target": {"context": %q}, "awaitPromise": true}`, script, f.tab))
	if problem := result.ExceptionDetails.Text; problem != "" {
		f.t.Fatalf("%s: %s", expression, problem)
	}
}

// do evaluates an expression once.
func (f firefox) do(expression string) {
	f.t.Helper()
	f.until("(" + expression + ", true)")
}

func TestPagesInFirefox(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	d, f := newDesk(t), startFirefox(t)
	d.save("photo.png", testimage.Photo(61, 45, 1))
	d.save("noise.png", testimage.Noise(40, 40, 1, 1<<16, 1))
	d.saveArray("signals.npy", samples.Planted(samples.Orthogonal(4, 1), 400, 0.3, 1))

	const (
		chooseAtom = `document.querySelector("[aria-label='Atom 3']").click()`
		atomChosen = `document.getElementById("atom-title").textContent.startsWith("Atom 3 of")`
	)
	for _, c := range []struct{ args, action, effect string }{
		{"learn photo.png --patch 3", chooseAtom, atomChosen},
		{"learn photo.png --patch 3 --atoms 12 --iterations 2", chooseAtom, atomChosen},
		{"learn photo.png --patch 3 --method convolutional --atoms 4 --iterations 5", chooseAtom, atomChosen},
		{"learn signals.npy --matrix columns", `document.querySelector("#components .save").click()`,
			`saved.endsWith("component-1.svg") && document.querySelectorAll("#components figure").length === 4`},
		{"compare photo.png noise.png --patch 3",
			`[0, 1].forEach(() => document.querySelector("#ranking thead th:nth-child(3) button").click())`,
			`document.querySelector("#ranking tbody th").textContent === "noise.png"`},
	} {
		out := t.TempDir()
		d.run(exitDone, append(strings.Fields(c.args), "-o", out)...)
		f.open((&url.URL{Scheme: "file", Path: out + "/report.html"}).String())
		f.until(`document.querySelector("#zoom svg") && document.querySelector(".save")`)
		f.do(`HTMLAnchorElement.prototype.click = function () { window.saved = this.download; }`)
		f.do(c.action)
		f.until(c.effect)
	}

	drop := func(name string, content []byte) {
		f.do(fmt.Sprintf(`(window.given = new DataTransfer()).items.add(new File([Uint8Array.fromBase64(%q)], %q)),
			document.getElementById("files").files = given.files,
			document.getElementById("files").dispatchEvent(new Event("change"))`,
			base64.StdEncoding.EncodeToString(content), name))
	}
	const whole = pageTitle + ` === "photo.png" && ` + pageRebuilt + ` && ` + pageStatus + ` === "Done."`
	f.open(d.serve() + "?patch=3")
	drop("photo.png", d.read("photo.png"))
	f.until(whole)
	drop("empty.png", nil)
	f.until(pageError + `.includes("empty.png") && ` + whole)
	f.call("browsingContext.reload", fmt.Sprintf(`{"context": %q, "wait": "complete"}`, f.tab))
	f.until(whole + ` && document.forms[0].patch.value === "3"`)
	f.do(`scrollBy(0, ` + pageFrame + `.getBoundingClientRect().top + 200)`)
	f.until(`Math.abs(` + pageFrame + `.contentWindow.scrollY - 200) < 3`)
}
