package content

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

const (
	japanese = "\x92\x8d\x95\xb6\x82\xf0\x95\xdb\x91\xb6\n" // Shift JIS
	chinese  = "\xb1\xa3\xb4\xe6\xb6\xa9\xb5\xa5\n"         // GBK
	russian  = "\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0"      // Windows-1251
)

func blob(data string) resource.Part { return resource.Part{Data: data, Blob: true} }

func assume(t *testing.T, name string) {
	if err := AssumeEncoding(name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = AssumeEncoding("") })
}

func TestADeclarationInTheTextIsHonoured(t *testing.T) {
	assume(t, "gbk")
	const httpEquiv = `<META http-equiv="Content-Type" content="text/html; charset=Shift_JIS">`
	for data, want := range map[string]string{
		`<?xml version="1.0" encoding="ISO-8859-1"?><a>caf` + "\xe9</a>": "café",
		`<?xml version='1.0' encoding='windows-1251'?>` + russian:        "Привет мир",
		"\n<!doctype html><meta charset=windows-1252>caf\xe9":            "café",
		httpEquiv + japanese: "注文を保存",
		`<?xml version="1.0" encoding="latin1"?><a>café</a>`: "café",
	} {
		if text, _ := Decode(blob(data)); !strings.Contains(text, want) {
			t.Errorf("%q gives %q", data, text)
		}
	}
}

func TestUndeclaredTextIsTextAndIsNotGuessedAt(t *testing.T) {
	for _, data := range []string{japanese, chinese, russian, strings.Repeat(japanese, 1000)} {
		text, isText := Decode(blob(data))
		if !isText || text != data || !errors.Is(CheckEncoding(text), ErrUnknownEncoding) {
			t.Errorf("%.20q gives %.20q, %v", data, text, isText)
		}
	}
}

func TestAnAssumedEncodingSpoilsNothingElse(t *testing.T) {
	noise := make([]byte, 2000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, c := range []struct{ name, data, want string }{
		{"Shift_JIS", japanese, "注文を保存\n"},
		{"gbk", chinese, "保存订单\n"},
		{"cp1251", russian, "Привет мир"},
		{"utf-16le", "K\x00\xf6\x00", "Kö"},
	} {
		assume(t, c.name)
		for data, want := range map[string]string{
			c.data: c.want, "Grüße!": "Grüße!", "\xfe\xff\x00K\x00\xf6": "Kö", string(noise): "",
			"\xde\xad\xbe\xef": "",
		} {
			if text, isText := Decode(blob(data)); text != want || isText != (want != "") {
				t.Errorf("as %s, %.20q gives %.20q", c.name, data, text)
			}
		}
	}
	if err := AssumeEncoding("klingon"); err == nil || !strings.Contains(err.Error(), `"klingon"`) {
		t.Errorf("got %v", err)
	}
}
