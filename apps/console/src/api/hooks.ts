import { keepPreviousData, queryOptions, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { usePlace, type Place } from "../shell/place.ts";
import { call, queryClient } from "./client.ts";
import type { Input, Name, OrgName, Output, ProjectName } from "./types.ts";

interface ReadOptions {
  enabled?: boolean;
  /** Reads again this often, while the page is in view. */
  everyMs?: number | false;
  /** While a new input loads, the last answer stays: for filters and search boxes. */
  keepPrevious?: boolean;
}

function optionsOf({ enabled, everyMs, keepPrevious }: ReadOptions) {
  return {
    enabled,
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  };
}

function readOf<N extends Name>(address: string, name: N, input: Input<N>) {
  return queryOptions({
    queryKey: [address, name, input],
    queryFn: () => call(address, name, input),
  });
}

const refresh = () => queryClient.invalidateQueries();

function hooksAt<Names extends Name>(addressOf: (place: Place) => string) {
  function useRead<N extends Names>(name: N, input: Input<N>, options: ReadOptions = {}) {
    return useQuery({ ...readOf(addressOf(usePlace()), name, input), ...optionsOf(options) });
  }

  /** For an operation with a `cursor`. Its `data` is the pages so far; `Pager` asks for more. */
  function usePages<N extends Names>(name: N, input: Input<N>, options: ReadOptions = {}) {
    const address = addressOf(usePlace());
    return useInfiniteQuery({
      queryKey: [address, name, input, "pages"],
      queryFn: ({ pageParam: cursor }) => call(address, name, Object.assign({}, input, { cursor })),
      initialPageParam: undefined as string | undefined,
      getNextPageParam: (page: Output<N>) => (page as { cursor?: string }).cursor,
      select: ({ pages }) => pages,
      ...optionsOf(options),
    });
  }

  /** For pickers, which have no place for a pager. The rows grow as the pages arrive. */
  function useAllRows<N extends Names, Row>(
    name: N,
    input: Input<N>,
    rowsOf: (page: Output<N>) => Row[],
  ): Row[] {
    const { data, hasNextPage, fetchNextPage } = usePages(name, input);
    useEffect(
      () => void (hasNextPage && fetchNextPage({ cancelRefetch: false })),
      [data, hasNextPage, fetchNextPage],
    );
    return useMemo(() => data?.flatMap(rowsOf) ?? [], [data]);
  }

  function useApi() {
    const address = addressOf(usePlace());
    return {
      /** One call, and nothing more. */
      call: <N extends Names>(name: N, input: Input<N>) => call(address, name, input),
      /** Reads again all that is on screen. */
      refresh,
      /** Settles once the screen shows the change. A refusal often means that it was stale too. */
      write: <N extends Names>(name: N, input: Input<N>) =>
        call(address, name, input).finally(refresh),
    };
  }

  return { useRead, usePages, useAllRows, useApi };
}

export const { useRead, usePages, useAllRows, useApi } = hooksAt<ProjectName>(
  ({ org, project }) => `${org}/${project}`,
);

export const {
  useRead: useOrgRead,
  usePages: useOrgPages,
  useApi: useOrgApi,
} = hooksAt<OrgName>(({ org }) => org);
