import { useCallback, useState } from 'react';
import { type Entry, imageTypeOf } from '../../shared/files.ts';
import { api } from '../api/connection.ts';
import { useQuery } from '../api/use-query.ts';

interface BlobImageProps {
  hash: string;
  mediaType: string;
  alt: string;
  className: string;
}

/** Give it the hash as its key. */
export function BlobImage({ hash, mediaType, alt, className }: BlobImageProps) {
  const { data, error } = useQuery(useCallback(() => api.review.blob({ hash }), [hash]));
  const [isBroken, setBroken] = useState(false);
  if (error || isBroken) return <p className="text-xs text-soft">{error ?? 'It is not a valid image.'}</p>;
  if (data === undefined) return <div className={className} />;
  return (
    <img
      src={`data:${mediaType};base64,${data}`}
      alt={alt}
      decoding="async"
      onError={() => setBroken(true)}
      className={`max-w-full rounded-md border bg-white object-contain ${className}`}
    />
  );
}

export function imageOf(path: string, entry: Entry | null): { hash: string; mediaType: string } | null {
  const mediaType = imageTypeOf(path);
  return mediaType && entry?.kind === 'file' ? { hash: entry.hash, mediaType } : null;
}
