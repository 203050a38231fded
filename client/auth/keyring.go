package auth

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"os"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/mcpview/mcpview/client/support/crash"
)

// Keyring keeps short secrets. Those of macOS and Windows hold fewer bytes than many
// tokens have, so a login is encrypted in a file and the keyring keeps only its key.
type Keyring interface {
	Get(service, account string) (string, error)
	Set(service, account, secret string) error
	Delete(service, account string) error
}

type systemKeyring struct{}

func (systemKeyring) Get(service, account string) (string, error) {
	return keyring.Get(service, account)
}

func (systemKeyring) Set(service, account, secret string) error {
	return keyring.Set(service, account, secret)
}

func (systemKeyring) Delete(service, account string) error { return keyring.Delete(service, account) }

const (
	service = "mcpview"
	// keyringTimeout leaves the user time to unlock a keyring. After it, the keyring counts as absent.
	keyringTimeout = 20 * time.Second
)

// keyStore makes a keyring that is absent, locked or stuck look like one with nothing in it.
type keyStore struct{ ring Keyring }

func newKeyStore(ring Keyring) *keyStore {
	if ring == nil && os.Getenv("MCPVIEW_KEYRING") != "off" {
		ring = systemKeyring{}
	}
	return &keyStore{ring}
}

// ask calls the keyring, and decodes the key that the call returns. It gives nil on any failure.
func (k *keyStore) ask(call func(Keyring) (string, error)) []byte {
	if k.ring == nil {
		return nil
	}
	answer := make(chan []byte, 1)
	go func(ring Keyring) {
		defer crash.Guard()
		defer close(answer)
		if text, err := call(ring); err == nil {
			if key, err := hex.DecodeString(text); err == nil {
				answer <- key
			}
		}
	}(k.ring)
	select {
	case key := <-answer:
		return key
	case <-time.After(keyringTimeout):
		k.ring = nil
		return nil
	}
}

func (k *keyStore) get(account string) []byte {
	return k.ask(func(ring Keyring) (string, error) { return ring.Get(service, account) })
}

func (k *keyStore) create(account string) []byte {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	text := hex.EncodeToString(key)
	return k.ask(func(ring Keyring) (string, error) { return text, ring.Set(service, account, text) })
}

// remove may fail: a key is of no use once its file has gone.
func (k *keyStore) remove(account string) {
	k.ask(func(ring Keyring) (string, error) { return "", ring.Delete(service, account) })
}

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func seal(key, plain []byte, server string) ([]byte, error) {
	aead, err := newCipher(key)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, plain, []byte(server)), nil
}

func unseal(key, sealed []byte, server string) ([]byte, error) {
	aead, err := newCipher(key)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, []byte(server))
}
