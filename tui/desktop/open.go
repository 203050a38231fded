package desktop

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/launch"
	"github.com/mcpview/mcpview/tui/notice"
)

// Scratch holds the private copies that other programs are given. The zero value is ready.
type Scratch struct {
	mu      sync.Mutex
	folders []string
}

// Open shows a read-only copy of a part: text in the user's editor, and media in the system's viewer.
func (s *Scratch) Open(ctx context.Context, editor *Editor, part resource.Part) tea.Cmd {
	return func() tea.Msg {
		name, argv, isText, err := opener(part)
		if err == nil {
			name, err = s.write(name, part.Data)
		}
		if err != nil {
			return notice.Failure(err)
		}
		finished := func(err error) tea.Msg {
			if err != nil {
				return notice.Failure(fmt.Errorf("running %s: %w", argv[0], err))
			}
			return nil
		}
		lifetime := ctx
		if !isText {
			lifetime = context.WithoutCancel(ctx) // a viewer has a window of its own
		}
		command, err := launch.Command(lifetime, append(argv, name), "")
		switch {
		case err != nil:
			return finished(err)
		case isText:
			return tea.Exec(editorRun{editor, command}, finished)()
		}
		return finished(command.Run())
	}
}

// opener picks the program and the file's name. A system runs some files when
// asked to open them, so it is given only media, named for what the bytes are.
func opener(part resource.Part) (name string, argv []string, isText bool, err error) {
	name = FileName(part)
	editor, viewer := "vi", []string{"xdg-open"}
	switch runtime.GOOS {
	case "darwin":
		viewer = []string{"open"}
	case "windows":
		editor, viewer = "notepad", []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	mediaType := content.Sniff(part.Data)
	isPDF := mediaType == "application/pdf"
	if _, decodes := content.Decode(part); decodes && !isPDF {
		chosen := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), editor)
		argv, err = config.Split(chosen)
		return name, argv, true, err
	}
	topLevel, _, _ := strings.Cut(mediaType, "/")
	if !slices.Contains([]string{"image", "audio", "video"}, topLevel) && !isPDF {
		err = fmt.Errorf("only text, images, audio, video and PDF are opened, not %s: save it instead", mediaType)
		return "", nil, false, err
	}
	return strings.TrimSuffix(name, filepath.Ext(name)) + content.ExtensionOfType(mediaType), viewer, false, nil
}

func (s *Scratch) write(name, data string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	folder, err := os.MkdirTemp("", "mcpview-")
	if err != nil {
		return "", err
	}
	s.folders = append(s.folders, folder)
	name = filepath.Join(folder, name)
	// Read-only, so that the editor warns before work goes into a copy that will be removed.
	return name, os.WriteFile(name, []byte(data), 0o400)
}

// Remove deletes all the copies.
func (s *Scratch) Remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range s.folders {
		_ = os.RemoveAll(folder) // the program is ending, and the folder is private
	}
}
