package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/schemas"
	"github.com/pith/pith/transport/internal/media"
)

// mostAnswerBytes bounds a response that is not a view.
const mostAnswerBytes = 1 << 20

// call reads a response that is not a view into the struct at answer.
func (c *Client) call(ctx context.Context, r request, answer any) error {
	r.header.Set("Accept", string(media.JSON))
	resp, err := c.send(ctx, r)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusCreated {
		return refusalIn(resp)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, mostAnswerBytes))
	if err != nil {
		return asRefusal(err)
	}
	if err := json.Unmarshal(body, answer); err != nil {
		return schemas.Errorf(schemas.CodeBadResponse, "the answer is not a Pith server's: %s", printable(err.Error()))
	}
	return nil
}

var codeSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9-]{1,64}$`) })

// refusalIn returns the error that a response of an unwanted status stands for.
func refusalIn(resp *http.Response) error {
	problem := struct {
		Code                 schemas.Code
		Title, Detail        string
		Line, Column, Offset int
	}{Offset: schemas.NoOffset}
	name, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	status := strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", http.StatusText(resp.StatusCode)))
	if name != media.Problem || json.NewDecoder(io.LimitReader(resp.Body, mostAnswerBytes)).Decode(&problem) != nil || !codeSyntax().MatchString(string(problem.Code)) {
		return schemas.Errorf(schemas.CodeBadResponse, "the response is %s, and not a Pith server's", status)
	}
	cause := printable(cmp.Or(problem.Detail, problem.Title, status))
	if resp.StatusCode == http.StatusUnauthorized && resp.Request != nil && resp.Request.Response != nil {
		cause += "; a token follows no redirect to another scheme, host or port"
	}
	return &schemas.Error{
		Code: problem.Code, Cause: cause,
		Line: max(problem.Line, 0), Column: max(problem.Column, 0), Offset: max(problem.Offset, schemas.NoOffset),
	}
}

// printable keeps a peer's words from driving a terminal or filling a log.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("%.2000s", text))
}
