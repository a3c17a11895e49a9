package signal

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Webhook returns a [Config.OnResult] that posts each result to a URL, signed as the Standard
// Webhooks specification says. The secret is "whsec_" and at least 24 random bytes in base64.
func Webhook(address, secret string) (func(context.Context, Result) error, error) {
	target, err := url.Parse(strings.TrimSpace(address))
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, errors.New("the URL for results must look like https://example.com/results")
	}
	const leastKeyBytes = 24
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < leastKeyBytes {
		return nil, errors.New("the secret for results must be at least 24 bytes in base64: make one with `echo whsec_$(openssl rand -base64 32)`")
	}
	signer, err := webhooks.NewWebhookRaw(key)
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, r Result) error {
		body, _ := json.Marshal(map[string]any{"type": "match.ended", "timestamp": r.Ended, "data": r}) // It is plain data.
		now := time.Now()
		signature, err := signer.Sign(r.ID, now, body)
		if err != nil {
			return err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(webhooks.HeaderWebhookID, r.ID)
		request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		request.Header.Set(webhooks.HeaderWebhookSignature, signature)
		response, err := client.Do(request)
		if err != nil {
			return errors.Unwrap(err) // Without the URL, which may hold a secret.
		}
		defer response.Body.Close()
		if response.StatusCode/100 != 2 {
			return fmt.Errorf("it answered %d", response.StatusCode)
		}
		return nil
	}, err
}
